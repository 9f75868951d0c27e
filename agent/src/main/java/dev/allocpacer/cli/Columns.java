package dev.allocpacer.cli;

import dev.allocpacer.log.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aligned columns. The last is not padded, so it suits names of any width or script. */
final class Columns {
  private final String alignments;
  private final List<List<String>> rows = new ArrayList<>();

  /**
   * Begins a table.
   *
   * @param alignments {@code l} or {@code r} for each column but the last
   */
  Columns(String alignments, String... headings) {
    this.alignments = alignments;
    add(headings);
  }

  void add(String... cells) {
    rows.add(Arrays.stream(cells).map(Text::printable).toList());
  }

  List<String> lines() {
    int[] widths = new int[alignments.length()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        String gap = " ".repeat(widths[column] - cell.length());
        line.append(alignments.charAt(column) == 'r' ? gap + cell : cell + gap).append("  ");
      }
      lines.add(line.append(row.get(widths.length)).toString().stripTrailing());
    }
    return lines;
  }
}
