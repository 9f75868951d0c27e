package dev.allocpacer.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RouteSitesTest {
  static List<RouteSite> sites() {
    return RouteSites.ALL;
  }

  @ParameterizedTest
  @MethodSource("sites")
  void aVersionThatIsNotUnderstoodHasNoRouteAndRefusesNothing(RouteSite site) {
    for (Object[] arguments : List.of(new Object[0], new Object[] {"changed", "arguments"})) {
      assertThat(site.route("unknown", arguments)).isNull();
      assertThat(site.refusal("unknown", arguments, 1)).isNull();
    }
  }

  @Test
  void aMethodThatAClientMadeUpIsNoPartOfARoute() {
    assertThat(RouteName.ofHttp("ORDER4711", "/orders", null, true).verb()).isEqualTo("OTHER");
  }
}
