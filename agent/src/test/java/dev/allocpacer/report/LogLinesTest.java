package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LogLinesTest {
  private final Example example = new Example();

  @Test
  void theLineOnPacingNamesTheHeaviestOfThoseThatWaited() {
    example.bystanderWaitedMillis = 500;
    assertThat(LogLines.pacing(example.snapshot())).contains("the heaviest is batch-#");

    example.waitedMillis = 0;
    assertThat(LogLines.pacing(example.snapshot())).endsWith("the heaviest is checkout");
  }
}
