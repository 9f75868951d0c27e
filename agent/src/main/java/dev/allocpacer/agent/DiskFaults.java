package dev.allocpacer.agent;

import dev.allocpacer.log.Log;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The files that could not be written. A full disk fails them all at once, so only the first gets a
 * warning; every one gets a note in the report.
 */
final class DiskFaults {
  private final Log log;
  private final Map<String, String> byFile = new LinkedHashMap<>();

  DiskFaults(Log log) {
    this.log = log;
  }

  void add(String file, String sentence) {
    int known;
    synchronized (byFile) {
      known = byFile.putIfAbsent(file, sentence) == null ? byFile.size() : 0;
    }
    if (known == 1) {
      log.warn(sentence);
    } else if (known > 1) {
      log.info(sentence);
    }
  }

  List<String> notes() {
    synchronized (byFile) {
      List<String> notes = new ArrayList<>();
      for (String sentence : byFile.values()) {
        notes.add("The agent " + sentence + ".");
      }
      return notes;
    }
  }
}
