/**
 * Finds JDKs, forks JVMs with or without the packaged agent, and reads what they leave behind. It
 * knows the agent only as a jar, and depends on no other package.
 */
@NullMarked
package dev.allocpacer.it.harness;

import org.jspecify.annotations.NullMarked;
