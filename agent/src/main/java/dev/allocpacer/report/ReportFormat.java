package dev.allocpacer.report;

import dev.allocpacer.snapshot.Snapshot;
import java.util.Locale;

/** The formats that a report can take. */
public enum ReportFormat {
  TEXT,
  JSON,
  HTML;

  /** Chooses by the ending of a file's name, in either letter case. */
  public static ReportFormat forFile(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.endsWith(".json")) {
      return JSON;
    }
    return lower.endsWith(".html") || lower.endsWith(".htm") ? HTML : TEXT;
  }

  /** Returns the whole report, which a file should hold as UTF-8. */
  public String render(Snapshot snapshot) {
    return switch (this) {
      case TEXT -> TextReport.render(snapshot);
      case JSON -> JsonReport.render(snapshot);
      case HTML -> HtmlReport.render(snapshot);
    };
  }
}
