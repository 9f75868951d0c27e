package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.workload.ShopSpeed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Starts the shop, and follows the speed at which it answers one tireless client. */
@Command(
    name = "shop",
    description = "Time until the shop serves, and reaches 90 %% of its speed after --seconds.")
final class WarmUp implements Runnable {
  /** A single second is too noisy to say that a speed has been reached. */
  private static final int WINDOW_SECONDS = 3;

  private static final List<String> FIGURES =
      List.of("serves, s", "at 90 % of full speed, s", "full speed, requests a second");

  @Mixin private Setup setup = new Setup();

  @Override
  public void run() {
    Setup.printHead(List.of("JDK", "figure", "no agent", "with the agent", "relative"));
    setup.jdks().forEach(this::runOn);
  }

  private void runOn(Jdk jdk) {
    Map<Side, List<Sample>> samples = new EnumMap<>(Side.class);
    List<Side> order = new ArrayList<>(List.of(Side.NONE, Side.IDLE));
    order.forEach(side -> samples.put(side, List.of(new Sample(), new Sample(), new Sample())));
    for (int round = 0; round < setup.forks; round++) {
      order.forEach(side -> measure(jdk, side, Objects.requireNonNull(samples.get(side))));
      Collections.reverse(order);
    }
    for (int i = 0; i < (followsSpeed() ? FIGURES.size() : 1); i++) {
      Sample base = Objects.requireNonNull(samples.get(Side.NONE)).get(i);
      Sample ours = Objects.requireNonNull(samples.get(Side.IDLE)).get(i);
      Setup.printRow(
          List.of(
              "" + jdk.version(),
              FIGURES.get(i),
              base.describe(1),
              ours.describe(1),
              ours.relativeTo(base).describe(2)));
    }
  }

  private boolean followsSpeed() {
    return setup.seconds >= 4 * WINDOW_SECONDS;
  }

  private void measure(Jdk jdk, Side side, List<Sample> figures) {
    try (Shop shop = Shop.start(setup.fork(jdk, side))) {
      figures.get(0).add(shop.startSeconds());
      if (followsSpeed()) {
        int[] answers = ShopSpeed.bySecond(Integer.parseInt(shop.port()), (int) setup.seconds);
        figures.get(1).add(shop.startSeconds() + secondsToReach(0.9 * fullSpeed(answers), answers));
        figures.get(2).add(fullSpeed(answers));
      }
    }
  }

  /** The mean of the last quarter. */
  static double fullSpeed(int[] answers) {
    return mean(answers, answers.length - answers.length / 4, answers.length);
  }

  /** Returns the middle of the first window with that mean. */
  static double secondsToReach(double speed, int[] answers) {
    int from = 0;
    while (from + WINDOW_SECONDS < answers.length
        && mean(answers, from, from + WINDOW_SECONDS) < speed) {
      from++;
    }
    return from + WINDOW_SECONDS / 2.0;
  }

  private static double mean(int[] values, int from, int to) {
    return Arrays.stream(values, from, to).average().orElseThrow();
  }
}
