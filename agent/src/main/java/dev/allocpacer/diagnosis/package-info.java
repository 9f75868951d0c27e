/**
 * Judges from a snapshot alone why a JVM was short of memory, so a saved report can be judged
 * again. It depends only on {@code snapshot}.
 */
@NullMarked
package dev.allocpacer.diagnosis;

import org.jspecify.annotations.NullMarked;
