package dev.allocpacer.log;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * The process's own standard error. {@code System.err} will not do: applications redirect it to
 * their logging, which may take locks, allocate, or be shut down before the report is written.
 */
public final class Stderr implements Consumer<String> {
  private final FileOutputStream stream = new FileOutputStream(FileDescriptor.err);

  /** Writes one line in one call, so that it is not interleaved with the application's. */
  @Override
  public void accept(String line) {
    write(line.concat(System.lineSeparator()).getBytes(StandardCharsets.UTF_8));
  }

  public void write(byte[] bytes) {
    write(bytes, bytes.length);
  }

  public void write(byte[] bytes, int length) {
    try {
      stream.write(bytes, 0, length);
    } catch (IOException closed) {
      // There is nowhere left to say so.
    }
  }
}
