/**
 * Renders a snapshot as text, JSON or HTML, and reads the JSON back. It may depend on {@code
 * snapshot} and {@code log}.
 */
@NullMarked
package dev.allocpacer.report;

import org.jspecify.annotations.NullMarked;
