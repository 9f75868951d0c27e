package dev.allocpacer.report;

import dev.allocpacer.snapshot.Snapshot;

/** The report as one HTML file. */
public final class HtmlReport {
  private HtmlReport() {}

  /** Returns the whole page. */
  public static String render(Snapshot snapshot) {
    Markup html = new Markup().trusted("<!DOCTYPE html>").single("meta", "charset", "utf-8");
    html.element("title", "allocpacer report").open("pre");
    TextReport.render(snapshot).lines().forEach(line -> html.text(line).trusted("\n"));
    return html.close().toString();
  }
}
