/**
 * Lines on stderr, and the escaping that keeps the text of others harmless in a terminal. This
 * package depends on no other.
 */
@NullMarked
package dev.allocpacer.log;

import org.jspecify.annotations.NullMarked;
