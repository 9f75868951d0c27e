/** Options: declared once, read from four sources and checked. This package depends on no other. */
@NullMarked
package dev.allocpacer.config;

import org.jspecify.annotations.NullMarked;
