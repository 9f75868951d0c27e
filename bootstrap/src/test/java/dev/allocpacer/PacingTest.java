package dev.allocpacer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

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
}
