package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/** The shop once it serves, and how long that took from its launch. */
record Shop(Child jvm, String port, double startSeconds) implements AutoCloseable {
  static Shop start(Fork fork) {
    String jar = Build.root().resolve("integration-tests/shop/target/shop.jar").toString();
    long launched = System.nanoTime();
    Child jvm = fork.launch("-jar", jar).start();
    try {
      jvm.awaitThat("the shop's start", () -> jvm.stdout().contains("Started Shop"));
      double seconds = (System.nanoTime() - launched) / 1e9;
      return new Shop(jvm, Files.readString(jvm.folder().resolve("port")).strip(), seconds);
    } catch (IOException e) {
      jvm.close();
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    jvm.close();
  }
}
