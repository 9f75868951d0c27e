package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;

import java.io.IOException;
import java.io.UncheckedIOException;

/** One client that asks the shop for orders again as soon as it is answered. */
public final class ShopSpeed {
  private ShopSpeed() {}

  /** Returns the answers in each second. */
  public static int[] bySecond(int port, int seconds) {
    KeepAliveClient client = new KeepAliveClient(port);
    int[] answers = new int[seconds];
    long start = System.nanoTime();
    try {
      for (int i = 0; ; i++) {
        client.get(i % 2 == 0 ? "/api/orders?size=200" : "/api/orders/" + (1 + i % 14_000));
        int second = (int) ((System.nanoTime() - start) / SECOND);
        if (second >= seconds) {
          return answers;
        }
        answers[second]++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
