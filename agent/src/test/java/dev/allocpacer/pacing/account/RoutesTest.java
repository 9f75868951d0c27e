package dev.allocpacer.pacing.account;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Route;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RoutesTest {
  private final Routes routes = new Routes();

  @Test
  void anyNumberOfPatternsShareABoundedSetOfAccountsAndLoseNoTask() {
    Set<RouteAccount> accounts = new HashSet<>();
    for (int i = 0; i < 100_000; i++) {
      RouteAccount account = routes.find("GET", "/made/up/" + i);
      account.ended(10, 0, 0, false);
      accounts.add(account);
    }

    List<Route> view = routes.view(List.of());
    assertThat(accounts).hasSize(Routes.CAPACITY + 1);
    assertThat(view).hasSize(101);
    assertThat(view.stream().mapToLong(Route::tasks).sum()).isEqualTo(100_000);
    assertThat(view.stream().mapToLong(Route::allocatedBytes).sum()).isEqualTo(1_000_000);
  }

  @Test
  void theHundredHeaviestComeFirstAndTheRestAreSummed() {
    for (int i = 1; i <= 103; i++) {
      routes.find("", "Job.run" + i).ended(i, 0, 0, false);
    }

    List<Route> view = routes.view(List.of());
    assertThat(view.get(0).name()).isEqualTo("Job.run103");
    assertThat(view.get(100)).isEqualTo(new Route("(other)", 3, 1 + 2 + 3, 3, 0, 0, 0, 0));
  }

  @Test
  void aTaskThatHasNotEndedCountsWithThoseThatHave() {
    routes.find("GET", "/export").ended(100, 40, 2_000_000, true);

    assertThat(routes.view(List.of(new Route("GET /export", 1, 900, 900, 800, 1, 0, 0))))
        .containsExactly(new Route("GET /export", 2, 1000, 900, 800, 3, 0, 1));
  }
}
