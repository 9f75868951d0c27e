package dev.allocpacer.log;

/** Makes the text of others safe to print. */
public final class Text {
  private Text() {}

  /** Spells out control, line-breaking and direction-changing characters as escapes. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
        default -> out.append(c);
      }
    }
    return out.toString();
  }
}
