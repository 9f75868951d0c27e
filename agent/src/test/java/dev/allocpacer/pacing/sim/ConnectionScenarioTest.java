package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.hook.AllocPacerRuntime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One job of a server's pool serves all the requests of a connection. */
class ConnectionScenarioTest {
  @ParameterizedTest
  @EnumSource
  void requestsDoNotInheritWhatTheirJobAllocatedForEarlierOnes(Heaps heaps) {
    World paced = new World(heaps.of(512, 80), 1).paced("");
    paced.pool("export", 8).inLoop(Work.export(140, 1), 8);
    paced.run(2);
    new Connection(paced);

    paced.run(10);

    assertThat(paced.waitedSeconds("export")).isGreaterThan(10);
    assertThat(paced.waitedSeconds("connection")).isLessThan(0.1);
  }

  /** Parses a light request and serves it, every 10 ms. */
  private static final class Connection extends ModelThread {
    private double dueSeconds;

    Connection(World world) {
      super(world, "connection");
      tell(AllocPacerRuntime.JOB_BEGINS, this, 0);
    }

    @Override
    boolean wantsToRun() {
      return world.seconds() >= dueSeconds;
    }

    @Override
    void run(double bytes) {
      dueSeconds = world.seconds() + 0.01;
      allocate(0.05 * MB, false);
      tell(AllocPacerRuntime.REQUEST_BEGINS, Work.REQUEST, 0);
      allocate(0.05 * MB, false);
      tell(AllocPacerRuntime.REQUEST_ENDS, null, 0);
    }

    @Override
    void fail() {}
  }
}
