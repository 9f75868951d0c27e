package dev.allocpacer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.allocpacer.hook.AllocPacerBridge;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PacingTest {
  @Test
  void withoutTheAgentNothingWaitsAndNoScopeIsMade() {
    try (Pacing.Scope export = Pacing.scope("export");
        Pacing.Scope locked = Pacing.noWait()) {
      assertThat(export).isSameAs(locked);
      assertThat(export.waited()).isZero();
      assertThat(Pacing.pressure()).isZero();
    }
  }

  @Test
  void aScopeNeedsAName() {
    assertThatNullPointerException().isThrownBy(() -> Pacing.scope(null)).withMessage("name");
  }

  /**
   * Applications hold copies of this API that link to these, and find the agent by these fields.
   */
  @Test
  void whatTheFirstReleaseLinksToIsUnchanged() throws NoSuchFieldException {
    Stream<Method> methods =
        Stream.of(Pacing.class, Pacing.Scope.class).flatMap(type -> Stream.of(type.getMethods()));

    assertThat(methods.map(method -> method.toString().replace("dev.allocpacer.", "")))
        .contains(
            "public static Pacing$Scope Pacing.scope(java.lang.String)",
            "public static Pacing$Scope Pacing.noWait()",
            "public static double Pacing.pressure()",
            "public java.time.Duration Pacing$Scope.waited()",
            "public void Pacing$Scope.close()");
    assertThat(AllocPacerBridge.class.getField("SCOPES_V1").getType())
        .isEqualTo(AtomicReference.class);
    assertThat(AllocPacerBridge.class.getField("PRESSURE_V1").getType())
        .isEqualTo(AtomicReference.class);
  }
}
