package dev.allocpacer.it.metrics;

import dev.allocpacer.it.harness.Child;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Talks to the servers that these tests start. */
final class Loopback {
  private Loopback() {}

  /** Returns the body, or nothing if the server is not ready or has no such page. */
  static String get(int port, String path) {
    URI uri = URI.create("http://127.0.0.1:" + port + path);
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException notYet) {
      return "";
    }
  }

  /** Needs {@code prometheus=0,log=info}. */
  static int endpointOf(Child jvm) {
    Pattern line = Pattern.compile("serving /metrics on \\S+:(\\d+)\\R");
    jvm.awaitThat("the endpoint's line", () -> line.matcher(jvm.stderr()).find());
    return Integer.parseInt(
        line.matcher(jvm.stderr()).results().findFirst().orElseThrow().group(1));
  }
}
