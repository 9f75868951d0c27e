package dev.allocpacer.pacing;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.snapshot.TimelinePoint;
import dev.allocpacer.snapshot.Waits;
import java.util.List;

/** The pacer's part of a snapshot. */
public record PacerView(
    Status status,
    Waits pacing,
    List<Allocator> allocators,
    List<Route> routes,
    LightDelay lightDelay,
    TaskMemory taskMemory,
    DirectMemory directMemory,
    List<Forecast> forecasts,
    List<Episode> episodes,
    List<TimelinePoint> timeline,
    List<String> notes) {}
