/**
 * Pools and scopes: what each has allocated and waited, and its share of the allowed rate. Of the
 * other parts it uses only {@code signal}.
 */
@NullMarked
package dev.allocpacer.pacing.account;

import org.jspecify.annotations.NullMarked;
