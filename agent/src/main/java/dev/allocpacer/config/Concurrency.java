package dev.allocpacer.config;

/** How many heavy tasks of the matching routes, scopes or pools may run at once. */
public record Concurrency(Glob names, int tasks) {}
