/**
 * Memory incidents rebuilt from public bug reports. Each begins suddenly in a service that was
 * running quietly. This package may depend on {@code workload} only.
 */
@NullMarked
package dev.allocpacer.it.workload.incident;

import org.jspecify.annotations.NullMarked;
