package dev.allocpacer.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent's answer to a {@link Request}.
 *
 * @param status the command's exit status
 * @param lines for the operator
 * @param report the JSON report, or empty
 */
public record Reply(int status, List<String> lines, String report) {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int BAD_USAGE = 2;

  public static Reply refusal(int status, String why) {
    return new Reply(status, List.of(why), "");
  }

  public String encode(Request request) {
    StringBuilder text = new StringBuilder(request.id()).append(' ').append(status).append('\n');
    for (String line : lines) {
      text.append('>').append(line.replace('\n', ' ')).append('\n');
    }
    return text.append('\n').append(report).toString();
  }

  /** Returns null unless the text answers this request. */
  public static @Nullable Reply decode(Request request, @Nullable String text) {
    int end = text == null ? -1 : text.indexOf("\n\n");
    if (text == null || end < 0 || !text.startsWith(request.id() + " ")) {
      return null;
    }
    List<String> head = List.of(text.substring(0, end).split("\n>", -1));
    int status = Integer.parseInt(head.get(0).substring(request.id().length() + 1));
    return new Reply(status, head.subList(1, head.size()), text.substring(end + 2));
  }
}
