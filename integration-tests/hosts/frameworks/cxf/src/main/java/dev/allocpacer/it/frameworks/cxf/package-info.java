/** A server on Apache CXF. */
@NullMarked
package dev.allocpacer.it.frameworks.cxf;

import org.jspecify.annotations.NullMarked;
