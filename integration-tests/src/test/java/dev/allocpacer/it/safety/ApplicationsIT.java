package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.tools.ToolProvider;
import org.apache.felix.framework.FrameworkFactory;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.launch.Framework;

/** Real applications start, serve and stop with pacing forced on. */
class ApplicationsIT {
  private static final int ENDED_BY_SIGTERM = 143;

  @Test
  void springBootOnTomcat() throws IOException {
    assertServes(Fork.on(Jdk.newest()).libraries(Build.SPRING_BOOT), SpringShop.class);
  }

  @Test
  void aNettyServer() throws IOException {
    assertServes(Fork.on(Jdk.oldest()).libraries("netty-*"), NettyServer.class);
  }

  private static void assertServes(Fork fork, Class<?> server) throws IOException {
    fork.agentWithReport("limit=200MB/s", "limit=http-*:20MB/s");
    try (Child child = fork.main(server).start()) {
      URI uri = URI.create("http://127.0.0.1:" + child.awaitLine("port ") + "/");
      for (int i = 0; i < 3; i++) {
        try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
          assertThat(body).hasContent("served");
        }
      }
      Outcome outcome = child.terminate();
      assertThat(outcome.exitCode()).isEqualTo(ENDED_BY_SIGTERM);
      assertThat(outcome.agentLines()).isEmpty();
      assertThat(outcome.report().at("/rewriting/failedClasses").asLong()).isZero();
      assertThat(outcome.report().get("allocators"))
          .anyMatch(
              row -> row.get("name").asText().startsWith("http-") && row.get("waits").asLong() > 0);
    }
  }

  /** Depends on nothing outside {@code java.*}, which is all that a bundle sees by default. */
  public static final class Bundled implements Runnable {
    static volatile Object sink;

    @Override
    public void run() {
      for (int i = 0; i < InAgentsJvm.CHURN_ARRAYS; i++) {
        sink = new byte[InAgentsJvm.CHURN_ARRAY_BYTES];
      }
    }
  }

  static final class HostsABundle {
    public static void main(String[] args) throws Exception {
      InAgentsJvm.awaitAgent();
      Framework felix =
          new FrameworkFactory().newFramework(Map.of("felix.bootdelegation.implicit", "false"));
      felix.start();
      Bundle bundle = felix.getBundleContext().installBundle("work", bundle());
      bundle.start();
      Class<?> work = bundle.loadClass(Bundled.class.getName());
      InAgentsJvm.onThread("limited", (Runnable) work.getConstructor().newInstance());
      felix.stop();
      felix.waitForStop(0);
      System.out.println(work == Bundled.class ? "not the bundle's class" : "done");
    }

    private static InputStream bundle() throws IOException {
      Manifest manifest = new Manifest();
      Attributes headers = manifest.getMainAttributes();
      headers.putValue("Manifest-Version", "1.0");
      headers.putValue("Bundle-ManifestVersion", "2");
      headers.putValue("Bundle-SymbolicName", "work");
      String file = Bundled.class.getName().replace('.', '/') + ".class";
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
        jar.putNextEntry(new JarEntry(file));
        ClassLoader.getSystemResourceAsStream(file).transferTo(jar);
      }
      return new ByteArrayInputStream(bytes.toByteArray());
    }
  }

  @Test
  void anOsgiBundleInFelix() {
    assertDoneAndPaced(
        Fork.on(Jdk.oldest())
            .libraries("org.apache.felix.framework")
            .agentWithReport("limit=limited:" + InAgentsJvm.LOW_RATE)
            .main(HostsABundle.class)
            .run());
  }

  @Test
  void aModularApplication() throws IOException {
    Path source = Build.newFolder("modular");
    Path descriptor = Files.writeString(source.resolve("module-info.java"), "module shop {}");
    Path main =
        Files.writeString(
            source.resolve("Main.java"),
            """
            package shop;

            public class Main {
              static volatile Object sink;

              public static void main(String[] args) {
                Thread main = Thread.currentThread();
                Thread watcher = new Thread(() -> {
                  while (main.getState() != Thread.State.TIMED_WAITING) {
                    Thread.yield();
                  }
                });
                watcher.start();
                while (watcher.isAlive()) {
                  sink = new byte[1 << 20];
                }
                System.out.println("done");
              }
            }
            """);
    String classes = source.resolve("classes").toString();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "--release=17", "-d", classes, descriptor + "", main + "");
    assertThat(status).isZero();
    assertDoneAndPaced(
        Fork.on(Jdk.newest())
            .agentWithReport("limit=main:1MB/s", "max-delay=50ms")
            .launch("-p", classes, "-m", "shop/shop.Main")
            .run());
  }
}
