package dev.allocpacer.pacing.account;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecentUseTest {
  private final RecentUse group = new RecentUse();
  private final RecentUse.Member heavy = new RecentUse.Member();
  private final RecentUse.Member light = new RecentUse.Member();

  @Test
  void aMemberWithUnderHalfOfAnEqualPartIsLight() {
    assertThat(group.add(heavy, 900, 0)).isTrue();
    assertThat(group.add(light, 100, 0)).isFalse();
    assertThat(group.add(light, 300, 0)).isTrue();
  }

  @Test
  void aLightMemberStaysLightWhileTheHeavyOneWaitsOutARoundButNotForEver() {
    group.add(heavy, 900, 0);
    assertThat(group.add(light, 100, 1)).isFalse();
    assertThat(group.add(light, 100, 40)).isTrue();
  }
}
