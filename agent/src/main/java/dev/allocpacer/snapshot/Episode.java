package dev.allocpacer.snapshot;

/** A change of {@link Status#state} to pacing, stood-down, failed or back to idle, and why. */
public record Episode(long atMillis, String state, String reason) {}
