package dev.allocpacer.cli;

import dev.allocpacer.config.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** Shows the agent's options in a command's help, and offers them to shell completion. */
final class OptionHelp {
  private static final String SECTION = "agentOptions";

  private OptionHelp() {}

  static void append(CommandLine command, List<Option> options) {
    Map<String, String> rows = new LinkedHashMap<>();
    for (Option option : options) {
      String fallback = option.defaultValue() == null ? "" : " Default: " + option.defaultValue();
      String text =
          option.meaning().replace("`", "")
              + "."
              + (option.isList() ? " Repeat it for more." : "")
              + fallback;
      // picocli takes both columns for format strings.
      String form = option.key() + "=" + option.valueLabel();
      rows.put(form.replace("%", "%%"), text.replace("%", "%%"));
    }
    List<String> sections = new ArrayList<>(command.getHelpSectionKeys());
    sections.add(SECTION);
    command.getCommandSpec().usageMessage().sectionKeys(sections);
    command
        .getHelpSectionMap()
        .put(
            SECTION, help -> help.createHeading("%nAgent options:%n") + help.createTextTable(rows));
  }

  /** Each key, with each of its values where they are a fixed choice. */
  static final class Candidates implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      List<String> words = new ArrayList<>();
      for (Option option : Option.values()) {
        String values = option.valueLabel().contains("|") ? option.valueLabel() : "";
        Arrays.stream(values.split("\\|")).forEach(value -> words.add(option.key() + "=" + value));
      }
      return words.iterator();
    }
  }
}
