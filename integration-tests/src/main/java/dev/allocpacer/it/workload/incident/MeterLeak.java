package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.random;

import com.sun.net.httpserver.HttpExchange;
import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One route keeps a meter for each id that it sees, while an innocent route allocates more. Counts
 * items. Property: buckets, the size of a meter.
 */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class MeterLeak implements FieldPattern {
  private final Node[] live = liveData(80);
  private final int buckets = Integer.getInteger("buckets", 2400);
  private final Map<String, AtomicLong[]> meters = new ConcurrentHashMap<>();
  private volatile int ids = 10;

  MeterLeak(FieldWork work) throws IOException {
    Web web = new Web(work, 16);
    web.route("/item", this::item);
    web.route("/report", exchange -> report());
    web.route("/metrics", exchange -> scrape());
    Web.Client shopper = web.newClient();
    Web.Client reader = web.newClient();
    Web.Client scraper = web.newClient();
    work.every("shopper", Duration.ofMillis(2), () -> shopper.getAndCount("/item/" + random(ids)));
    work.every("reader", Duration.ofMillis(50), () -> reader.get("/report"));
    work.every("scraper", Duration.ofSeconds(1), () -> scraper.get("/metrics"));
  }

  @Override
  public void start() {
    ids = 1_000_000_000;
  }

  private byte[] item(HttpExchange exchange) {
    AtomicLong[] histogram =
        meters.computeIfAbsent(exchange.getRequestURI().getPath(), path -> newHistogram());
    histogram[random(buckets)].incrementAndGet();
    return Web.OK;
  }

  private AtomicLong[] newHistogram() {
    AtomicLong[] histogram = new AtomicLong[buckets];
    Arrays.setAll(histogram, i -> new AtomicLong());
    return histogram;
  }

  private static byte[] report() {
    long length = 0;
    for (int page = 0; page < 50; page++) {
      length += Rows.fetch(200).toString().length();
    }
    return Web.text("length " + length);
  }

  private byte[] scrape() {
    StringBuilder text = new StringBuilder();
    meters.forEach(
        (path, histogram) -> text.append("requests{uri=" + path + "} " + histogram[0] + "\n"));
    return Web.text(text.toString());
  }
}
