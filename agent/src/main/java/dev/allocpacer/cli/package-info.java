/**
 * The commands of {@code java -jar allocpacer.jar}. They may depend on every package but {@code
 * agent}, which they reach only through {@code state} and the attach API.
 */
@NullMarked
package dev.allocpacer.cli;

import org.jspecify.annotations.NullMarked;
