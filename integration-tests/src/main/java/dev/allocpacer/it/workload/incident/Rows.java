package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.random;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stands for the results of database queries. */
final class Rows {
  private Rows() {}

  /** A row takes about 350 bytes. */
  static List<Map<String, Object>> fetch(int count) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Map<String, Object> row = new HashMap<>();
      row.put("id", id);
      row.put("name", "name-" + random(1_000_000));
      row.put("city", "city-" + random(1000));
      rows.add(row);
    }
    return rows;
  }
}
