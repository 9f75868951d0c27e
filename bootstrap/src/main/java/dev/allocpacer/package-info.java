/**
 * The application API: {@link dev.allocpacer.Pacing} and nothing else. It depends on {@code
 * java.base} alone and finds the agent by name, so applications may bundle any version.
 */
@NullMarked
package dev.allocpacer;

import org.jspecify.annotations.NullMarked;
