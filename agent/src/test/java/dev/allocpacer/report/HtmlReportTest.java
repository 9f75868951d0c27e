package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.TimelinePoint;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
  private static String html(Example example) {
    return HtmlReport.render(example.snapshot());
  }

  @Test
  void thePageRefersToNothingOutsideItself() {
    assertThat(html(new Example())).doesNotContain("src=", "href=", "url(", "@import", "<script");
  }

  @Test
  void hostileTextStaysText() {
    assertThat(html(Example.hostile()))
        .contains("&lt;/script&gt;&lt;b&gt;&quot;x&quot;")
        .doesNotContain("<b>", "</script", "\u001b");
  }

  @Test
  void theTimelineDrawsEachValueAcrossItsIntervalAndTheAllowanceOnlyWhileThereIsOne() {
    // The plot runs from x = 72 to 984. The heap's panel is 110 high, ends at y = 136 and shows
    // 640 MB, so 200 MB is at 101.6 and 600 MB at 32.9.
    assertThat(html(new Example()))
        .contains("<path class=\"heap\" d=\"M72.0 101.6H528.0V32.9H984.0\">")
        .containsPattern("<path class=\"allowed\" d=\"M528.0 [0-9.]+H984.0\">")
        .containsPattern("<path class=\"troubles\" d=\"M756.0 \\d+v\\d+\">");
  }

  @Test
  void aSpiralThatWasNotSeenIsShadedAndMarkedAndHasNoHeapLine() {
    Example example = new Example();
    example.timeline =
        List.of(
            example.timeline.get(0),
            new TimelinePoint(2000, Example.MB, 0, null, 0, 31, 0, 31, 990, 1000, 0, null, 0));
    assertThat(html(example))
        .contains(
            "<path class=\"heap\" d=\"M72.0 101.6H528.0\">",
            "<path class=\"gap area\" d=\"M528.0 26H984.0V",
            "31 in trouble")
        .containsPattern("<path class=\"troubles\" d=\"M756.0");
  }

  @Test
  void waitsThatEndTogetherAreDrawnAsTheThreadsThatWaitedThroughout() {
    // Ten threads wait all the time, in waits of 500 ms.
    Example example = new Example();
    example.timeline =
        IntStream.rangeClosed(1, 40)
            .mapToObj(
                i ->
                    new TimelinePoint(
                        100L * i, 1, 0, null, i % 5 == 0 ? 5000 : 0, 0, 0, 0, 0, 0, 0, null, 0))
            .toList();
    assertThat(html(example))
        .containsPattern("<path class=\"wait\" d=\"M72.0 ([0-9.]+)(H[0-9.]+|V\\1)+\">");
  }

  @Test
  void aRunTooShortForATimelineSaysSo() {
    Example example = Example.withoutWaits();
    example.timeline = List.of();

    assertThat(html(example)).contains("not enough history", "Nobody waited.");
  }
}
