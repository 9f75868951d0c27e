package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.threads;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;

/** Steady live data leaves so little room that full collections never end. Counts pages. */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class Thrash implements FieldPattern {
  private final Node[] live = liveData(218);
  private final Web web;

  Thrash(FieldWork work) throws IOException {
    web = new Web(work, 16);
    web.route("/devices", exchange -> Web.text(Rows.fetch(1000).toString()));
  }

  @Override
  public void start() {
    web.startUsers(threads(4), "/devices", 10);
  }
}
