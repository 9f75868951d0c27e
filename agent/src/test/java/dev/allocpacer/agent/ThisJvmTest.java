package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThisJvmTest {
  @ParameterizedTest
  @CsvSource({
    "a.Main --password=x, lib.jar, a.Main",
    "app.Main x, app, app.Main",
    "my apps/shop.jar --password=x, my apps/shop.jar, my apps/shop.jar",
    "shop/a.Main x, '', shop/a.Main",
    "jdk.compiler/com.sun.tools.javac.launcher.Main Job.java x, '', Job.java",
    "'', '', ''"
  })
  void theApplicationIsNamedWithoutItsArguments(String command, String classPath, String name) {
    assertThat(ThisJvm.application(command, classPath)).isEqualTo(name);
  }
}
