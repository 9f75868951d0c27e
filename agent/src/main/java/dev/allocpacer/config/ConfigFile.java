package dev.allocpacer.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a properties file, in which list options may repeat and Windows paths need no escapes. */
final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;

  private ConfigFile() {}

  static Source read(Path file) {
    Source source = new Source(" in ".concat(file.toString()));
    String text = textOf(file);
    try {
      new Entries(source).load(new StringReader(text.contains("\\") ? keepPaths(text) : text));
    } catch (IOException e) {
      throw refuse(file, e.toString());
    }
    if (source.values().containsKey(Option.CONFIG)) {
      throw source.bad("config", "one config file cannot name another");
    }
    return source;
  }

  private static String textOf(Path file) {
    try {
      // Reading a pipe or a device might never end.
      if (!Files.isRegularFile(file)) {
        throw refuse(file, Files.exists(file) ? "it is not a regular file" : "no such file");
      }
      if (Files.size(file) > MAX_BYTES) {
        throw refuse(file, "the file is larger than 1 MB");
      }
      String text = Files.readString(file);
      return text.startsWith("\ufeff") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw refuse(file, "the file is not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw refuse(file, "the file cannot be read (" + e + ")");
    }
  }

  /**
   * Doubles the backslashes of each line on which one is not an escape that a value could need,
   * such as the {@code \t} of {@code C:\temp}.
   */
  private static String keepPaths(String text) {
    Pattern escape = Pattern.compile("\\\\([\\\\:=#! ]|u\\p{XDigit}{4}|$)");
    StringBuilder kept = new StringBuilder();
    for (String line : text.split("\r\n|\r|\n", -1)) {
      boolean path = escape.matcher(line).replaceAll("").contains("\\");
      kept.append(path ? line.replace("\\", "\\\\") : line).append('\n');
    }
    return kept.toString();
  }

  private static BadOptionException refuse(Path file, String cause) {
    return new BadOptionException("bad option config=" + file.toAbsolutePath() + ": " + cause);
  }

  /** Sees each entry as it is loaded, repeated keys included. */
  @SuppressWarnings("serial")
  private static final class Entries extends Properties {
    private final Source source;

    Entries(Source source) {
      this.source = source;
    }

    @Override
    public synchronized @Nullable Object put(Object key, Object value) {
      String text = (String) value;
      if (text.contains(" # ") || text.contains("\t#")) {
        throw source.bad(key + "=" + text, "a comment needs a line of its own");
      }
      if (!Tokens.trim(text).isEmpty() || !Tokens.trim((String) key).isEmpty()) {
        source.add((String) key, text);
      }
      return null;
    }
  }
}
