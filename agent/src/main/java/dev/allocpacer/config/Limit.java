package dev.allocpacer.config;

/** A fixed cap, shared by all the threads and scopes whose names match. */
public record Limit(Glob names, long bytesPerSecond) {}
