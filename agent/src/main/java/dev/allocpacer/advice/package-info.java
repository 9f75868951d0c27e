/**
 * Puts Byte Buddy's advice into the methods where frameworks know a route. Byte Buddy loads only
 * when one of them is there. It depends on the frameworks' declarations and on the rewriter.
 */
@NullMarked
package dev.allocpacer.advice;

import org.jspecify.annotations.NullMarked;
