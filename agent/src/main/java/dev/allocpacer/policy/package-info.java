/**
 * Pure decisions: readings in, allowances out, with no clock, thread or allocation. It may depend
 * on {@code forecast} and everything before it.
 */
@NullMarked
package dev.allocpacer.policy;

import org.jspecify.annotations.NullMarked;
