/**
 * Chooses the classes that get hooks, and passes them through the rewriter as they load or
 * afterwards. It uses {@code bytecode}.
 */
@NullMarked
package dev.allocpacer.rewrite.loading;

import org.jspecify.annotations.NullMarked;
