package dev.allocpacer.state;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of an agent. A newer command line may meet an older agent, so the text
 * form only ever gains verbs.
 *
 * @param id letters and digits that pair it with its reply
 * @param arguments options as {@code key=value,...}
 */
public record Request(String id, String verb, String arguments) {
  public static final String ATTACH = "attach";
  public static final String FORCE_ATTACH = "force-attach";
  public static final String SET = "set";
  public static final String DETACH = "detach";
  public static final String SNAPSHOT = "snapshot";

  /**
   * The agent property that holds the reply to the last request sent through the attach API, if no
   * {@link ReplyFile} could take it. The few replies before it are under this name with a suffix.
   */
  public static final String REPLY_PROPERTY = "dev.allocpacer.reply";

  /** The agent property that is present while an agent runs: its state file, or empty. */
  public static final String RUNNING_PROPERTY = "dev.allocpacer.stateFile";

  /** Ends a refusal for lack of room. The launcher has these words too. */
  public static final String NOT_FORCED = "; nothing was changed. With --force it is loaded anyway";

  private static final String MARK = "@request ";

  public static Request of(String verb, String arguments) {
    return new Request(Long.toHexString(ThreadLocalRandom.current().nextLong()), verb, arguments);
  }

  public boolean attaches() {
    return verb.equals(ATTACH) || verb.equals(FORCE_ATTACH);
  }

  public String encode() {
    return MARK + id + " " + verb + " " + arguments;
  }

  /** Returns null for any other text, such as plain agent arguments. */
  public static @Nullable Request decode(String text) {
    if (!text.startsWith(MARK)) {
      return null;
    }
    String[] fields = text.substring(MARK.length()).split(" ", 3);
    return fields.length == 3 && fields[0].matches("\\w{1,32}")
        ? new Request(fields[0], fields[1], fields[2])
        : null;
  }
}
