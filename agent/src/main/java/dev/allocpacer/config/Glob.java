package dev.allocpacer.config;

/**
 * A pattern with {@code *} and {@code ?} that matches a whole name. One that begins with a slash
 * also matches an HTTP route with any method.
 */
public record Glob(String pattern) {
  /** Allocates nothing and loads no class, so that a hook or a transformer may call it. */
  public boolean matches(String name) {
    return matchesFrom(name, 0)
        || (pattern.startsWith("/") && matchesFrom(name, name.indexOf(' ') + 1));
  }

  private boolean matchesFrom(String name, int start) {
    int inPattern = 0;
    int inName = start;
    int afterStar = -1;
    int starMatchedTo = 0;
    while (inName < name.length()) {
      boolean more = inPattern < pattern.length();
      if (more && pattern.charAt(inPattern) == '*') {
        afterStar = ++inPattern;
        starMatchedTo = inName;
      } else if (more && pattern.charAt(inPattern) == '?') {
        inPattern++;
        inName += Character.charCount(name.codePointAt(inName));
      } else if (more && pattern.charAt(inPattern) == name.charAt(inName)) {
        inPattern++;
        inName++;
      } else if (afterStar >= 0) {
        inPattern = afterStar;
        inName = ++starMatchedTo;
      } else {
        return false;
      }
    }
    while (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
      inPattern++;
    }
    return inPattern == pattern.length();
  }
}
