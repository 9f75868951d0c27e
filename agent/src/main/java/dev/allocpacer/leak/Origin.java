package dev.allocpacer.leak;

import java.util.function.BooleanSupplier;

/**
 * The work in which an object was allocated.
 *
 * @param name its route, scope or pool
 * @param inFlight tells any thread whether that task has yet to end; false for work that never ends
 */
public record Origin(String name, BooleanSupplier inFlight) {}
