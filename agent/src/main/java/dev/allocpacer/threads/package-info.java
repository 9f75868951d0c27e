/**
 * The agent's own threads, and what the JVM tells about any thread. This package depends only on
 * the hook.
 */
@NullMarked
package dev.allocpacer.threads;

import org.jspecify.annotations.NullMarked;
