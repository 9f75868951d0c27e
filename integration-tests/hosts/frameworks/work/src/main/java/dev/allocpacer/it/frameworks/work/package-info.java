/** The handlers' work, which every framework's server shares. */
@NullMarked
package dev.allocpacer.it.frameworks.work;

import org.jspecify.annotations.NullMarked;
