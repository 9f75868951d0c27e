package dev.allocpacer.config;

import java.util.List;

/** Compares words as people type them. */
final class Spelling {
  /** Longer than any valid word, and short enough to keep a comparison quick. */
  private static final int COMPARED_CHARS = 64;

  private Spelling() {}

  /** Keeps only letters and digits, in lower case. */
  static String fold(String word) {
    StringBuilder folded = new StringBuilder(word.length());
    for (int i = 0; i < word.length(); i++) {
      if (Character.isLetterOrDigit(word.charAt(i))) {
        folded.append(Character.toLowerCase(word.charAt(i)));
      }
    }
    return folded.toString();
  }

  /** Returns the valid word that is fewest edits away, preferring one that contains the typed. */
  static String nearest(String typed, List<String> valid) {
    String best = valid.get(0);
    int fewest = Integer.MAX_VALUE;
    for (String candidate : valid) {
      int edits = distance(typed, candidate);
      if (edits < fewest) {
        fewest = edits;
        best = candidate;
      }
    }
    return best;
  }

  /** Tells whether at most half of the valid word differs. */
  static boolean resembles(String typed, String valid) {
    return 2 * distance(typed, valid) <= fold(valid).length();
  }

  private static int distance(String typed, String valid) {
    String word = fold(typed.substring(0, Math.min(typed.length(), COMPARED_CHARS)));
    String folded = fold(valid);
    return word.length() > 3 && folded.contains(word) ? 1 : edits(word, folded);
  }

  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
