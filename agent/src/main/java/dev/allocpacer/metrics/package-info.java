/**
 * Snapshots as meters in Micrometer and Prometheus and as a JMX bean, and waits as Flight Recorder
 * events. It may depend on {@code pacing} and everything before it. Only {@code RegistryBinding},
 * {@code PrometheusText} and {@code SilentLoggers} mention Micrometer, so it is loaded on demand.
 */
@NullMarked
package dev.allocpacer.metrics;

import org.jspecify.annotations.NullMarked;
