/**
 * Learns from successive heap readings what the collector and the application will do next. It has
 * no clock or thread, allocates nothing on an update, and may depend on {@code gc} and the base
 * packages.
 */
@NullMarked
package dev.allocpacer.forecast;

import org.jspecify.annotations.NullMarked;
