package dev.allocpacer.snapshot;

/** How much code has hooks, and how much had to be left as it was. */
public record Rewriting(long classes, long sites, long skippedMethods, long failedClasses) {}
