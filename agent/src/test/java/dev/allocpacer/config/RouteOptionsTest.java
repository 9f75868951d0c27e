package dev.allocpacer.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouteOptionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /api/{id}",
        "get /api/{id}",
        "Get \t/api/{id}",
        "GET\u00a0/api/*",
        "/api/{id}",
        "/api/*"
      })
  void aRouteMayBeTypedLooselyOrWithoutItsMethod(String typed) {
    Glob shed = Settings.parse("shed=" + typed).shed().get(0);
    assertThat(shed.matches("GET /api/{id}")).isTrue();
    assertThat(shed.matches("GET /v2/api/{id}")).isFalse();
    assertThat(shed.matches("POST /api/{id}")).isEqualTo(typed.startsWith("/"));
    assertThat(Settings.parse("limit=" + typed + ":1MB/s").limits().get(0).names()).isEqualTo(shed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shed=true", "abort=ON", "abort=all"})
  void aSwitchIsNotTakenForAName(String typed) {
    assertThatThrownBy(() -> Settings.parse(typed)).hasMessageContaining("* matches every name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shed=false", "abort=off"})
  void offIsNone(String typed) {
    assertThat(Settings.parse(typed)).isEqualTo(Settings.parse(""));
  }
}
