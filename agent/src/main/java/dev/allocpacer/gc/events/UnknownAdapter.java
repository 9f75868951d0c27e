package dev.allocpacer.gc.events;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A collector that the agent does not know. Each of its beans gets a row under its own name. */
final class UnknownAdapter implements Adapter {
  @Override
  public String phaseOf(Notice notice) {
    return notice.bean();
  }

  @Override
  public @Nullable Setback setbackOf(Notice notice) {
    return null;
  }

  @Override
  public Set<Setback> setbacks() {
    return Set.of();
  }

  @Override
  public List<String> basicNotes() {
    return List.of("This collector is unknown, so its pauses cannot be told from its other work.");
  }
}
