package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.workload.ShopSpeed;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Starts the shop, and follows the speed at which it answers one tireless client. */
@Command(
    name = "shop",
    description = "Time until the shop serves, and reaches 90 %% of its speed after --seconds.")
final class WarmUp implements Runnable {
  /** A single second is too noisy to say that a speed has been reached. */
  private static final int WINDOW_SECONDS = 3;

  @Mixin private Setup setup = new Setup();

  @Override
  public void run() {
    Setup.printComparisonHead();
    setup.jdks().forEach(jdk -> setup.compare(jdk, side -> measure(jdk, side)));
  }

  private boolean followsSpeed() {
    return setup.seconds >= 4 * WINDOW_SECONDS;
  }

  private Map<String, Double> measure(Jdk jdk, Side side) {
    Map<String, Double> figures = new LinkedHashMap<>();
    try (Shop shop = Shop.start(setup.fork(jdk, side))) {
      figures.put("serves, s", shop.startSeconds());
      if (followsSpeed()) {
        int[] answers = ShopSpeed.bySecond(Integer.parseInt(shop.port()), (int) setup.seconds);
        double reached = secondsToReach(0.9 * fullSpeed(answers), answers);
        figures.put("at 90 % of full speed, s", shop.startSeconds() + reached);
        figures.put("full speed, requests a second", fullSpeed(answers));
      }
    }
    return figures;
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
