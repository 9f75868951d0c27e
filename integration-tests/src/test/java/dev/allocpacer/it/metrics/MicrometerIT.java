package dev.allocpacer.it.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;

class MicrometerIT {
  @EnableAutoConfiguration
  static class Shop {
    public static void main(String[] args) {
      ApplicationContext context = SpringApplication.run(Shop.class, args);
      Limited.startAllocating();
      System.out.println("port=" + context.getEnvironment().getProperty("local.server.port"));
    }
  }

  /** Ends only once the loader of its one deployment has been collected. */
  static final class Container {
    public static void main(String[] args) throws Exception {
      Limited.startAllocating();
      WeakReference<ClassLoader> loader = deploy(args);
      while (!loader.refersTo(null)) {
        System.gc();
        Thread.sleep(100);
      }
    }

    private static WeakReference<ClassLoader> deploy(String[] classPath) throws Exception {
      URL[] urls = {Path.of(classPath[0]).toUri().toURL(), Path.of(classPath[1]).toUri().toURL()};
      try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
        loader
            .loadClass(Limited.class.getPackageName() + ".Metered")
            .getMethod("deploy")
            .invoke(null);
        return new WeakReference<>(loader);
      }
    }
  }

  @Test
  void springBootsActuatorShowsTheWaitsWithItsCommonTagsAndNoWarning() {
    try (Child jvm =
        Fork.on(Jdk.newest())
            .flags("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
            .libraries(Build.SPRING_BOOT)
            .agent(Limited.OPTION, "report=none")
            .main(
                Shop.class,
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--logging.level.root=warn",
                "--management.metrics.tags.shop=north",
                "--management.endpoints.web.exposure.include=metrics")
            .start()) {
      int port = Integer.parseInt(jvm.awaitLine("port="));
      String path = "/actuator/metrics/allocpacer.waits?tag=shop:north&tag=cause:limit";
      jvm.awaitThat(
          "a wait in Actuator",
          () -> Loopback.get(port, path).matches(".*\"COUNT\",\"value\":[1-9].*"));
      Outcome outcome = jvm.terminate();

      assertThat(outcome.stdout()).doesNotContain("WARN", "ERROR");
      assertThat(outcome.agentLines()).isEmpty();
    }
  }

  @Test
  void anAttachBringsTheMetersToTheNewestMicrometerAndADetachTakesThemAway() {
    Fork attachable = Fork.on(Jdk.oldest()).flags("-XX:+EnableDynamicAgentLoading");
    try (Child jvm = attachable.libraries("newest-micrometer-*").main(Metered.class).start()) {
      String pid = Long.toString(jvm.pid());
      jvm.awaitLine(Limited.READY);
      Fork.on(Jdk.oldest()).cli("attach", pid, Limited.OPTION, "report=none").run().succeeded();
      jvm.send("");
      assertThat(jvm.awaitLine("shop=")).isEqualTo("north");
      Fork.on(Jdk.oldest()).cli("detach", pid).run().succeeded();
      jvm.send("");

      assertThat(jvm.awaitLine("meters=")).isEqualTo("[orders]");
      assertThat(jvm.await().succeeded().stderr()).isEmpty();
    }
  }

  @Test
  void theOldestMicrometerGetsTheMetersInItsOwnLoaderWhichCanThenBeUnloaded() {
    Outcome outcome =
        Fork.on(Jdk.oldest())
            .flags("-XX:SoftRefLRUPolicyMSPerMB=0")
            .agent(Limited.OPTION, "report=none")
            .main(
                Container.class,
                Build.target().resolve("test-classes").toString(),
                Build.library("oldest-micrometer-core").toString())
            .run();

    assertThat(outcome.succeeded().stdout().lines()).containsExactly("shop=north");
    assertThat(outcome.stderr()).isEmpty();
  }
}
