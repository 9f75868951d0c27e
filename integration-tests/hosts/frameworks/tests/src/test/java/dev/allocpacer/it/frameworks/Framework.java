package dev.allocpacer.it.frameworks;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import java.io.File;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The servers that the sibling modules build. All have {@code /api/light/{id}} and a heavy route.
 */
enum Framework {
  CXF("OnCxf"),
  MICRONAUT("OnMicronaut"),
  QUARKUS("OnQuarkus"),
  WEBFLUX("OnWebFlux");

  private final String mainClass;

  Framework(String mainClass) {
    this.mainClass = mainClass;
  }

  Fork launch(Fork fork) {
    String module = name().toLowerCase(Locale.ROOT);
    Path target = Build.root().resolve("integration-tests/hosts/frameworks/" + module + "/target");
    if (this == QUARKUS) {
      return fork.launch("-jar", target.resolve("quarkus-app/quarkus-run.jar").toString());
    }
    String jars = target.resolve("jars") + File.separator + "*";
    return fork.launch(
        "-cp",
        target.resolve("classes") + File.pathSeparator + jars,
        Framework.class.getPackageName() + "." + module + "." + mainClass);
  }
}
