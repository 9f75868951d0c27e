package dev.allocpacer.snapshot;

/**
 * One predicted quantity beside what then happened.
 *
 * @param unit {@code ms}, {@code bytes}, {@code bytes/s}, {@code ms/MB} or {@code ratio}
 * @param count predictions whose outcome is known; the means are over these
 * @param next the present prediction
 */
public record Forecast(
    String name, String unit, long count, double meanPredicted, double meanActual, double next) {}
