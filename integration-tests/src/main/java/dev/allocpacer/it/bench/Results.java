package dev.allocpacer.it.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A folder with {@code results.jsonl}, which only grows, and one folder for each run. */
final class Results {
  private final ObjectMapper json = new ObjectMapper();
  private final Path folder;
  private final Path file;

  Results(Path folder) {
    this.folder = folder;
    file = folder.resolve("results.jsonl");
  }

  Path newRunFolder(String description) throws IOException {
    // An equals sign would end the path of an agent that lies in this folder.
    String name = description.replaceAll("[^\\w.]+", "-");
    name = name.substring(0, Math.min(name.length(), 120));
    Files.createDirectories(folder);
    int number = 1;
    while (Files.exists(folder.resolve(name + "-" + number))) {
      number++;
    }
    return Files.createDirectory(folder.resolve(name + "-" + number));
  }

  void append(Run run) throws IOException {
    Files.writeString(file, json.writeValueAsString(run) + "\n", CREATE, APPEND);
  }

  List<Run> read() throws IOException {
    if (!Files.exists(file)) {
      return List.of();
    }
    try (MappingIterator<Run> runs = json.readerFor(Run.class).readValues(file.toFile())) {
      return runs.readAll();
    }
  }
}
