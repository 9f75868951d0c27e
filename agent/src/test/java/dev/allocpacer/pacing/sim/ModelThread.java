package dev.allocpacer.pacing.sim;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.waiting.Parking;

/** A thread that allocates as rewritten code does: it counts down, refills and may have to wait. */
abstract class ModelThread {
  static final double MB = ModelHeap.MB;

  /** The most that is allocated without a look at the heap. */
  private static final double CHUNK_BYTES = MB;

  final World world;
  final Thread thread;
  final long id;
  long counter;

  /** The time for which it has computed without allocating. */
  long cpuNanos;

  double waitedSeconds;
  double stalledSeconds;

  /** Whether it can wait at all, as an event loop cannot. */
  boolean safe = true;

  private Parking.Wait wait;
  private long wakeNanos;
  private boolean announced;

  ModelThread(World world, String name) {
    this.world = world;
    thread = new Thread(name);
    id = AllocPacerHook.idOf(thread);
    AllocPacerHook.setCountdown(id, 0);
    world.add(this);
  }

  /** Tells whether it would use a processor now, if the agent let it. */
  abstract boolean wantsToRun();

  /** Runs for one step, in which it can allocate this much. */
  abstract void run(double bytes);

  /** Takes an {@code OutOfMemoryError}. */
  abstract void fail();

  final void beginWait(Parking.Wait begun) {
    wait = begun;
    wakeNanos = world.nanoTime();
  }

  final void unpark() {
    wakeNanos = world.nanoTime();
  }

  final boolean isWaiting() {
    if (wait != null && world.nanoTime() >= wakeNanos) {
      long nanos = wait.nextSleepNanos();
      wakeNanos = world.nanoTime() + nanos;
      if (nanos == 0) {
        wait.end();
        wait = null;
      }
    }
    return wait != null;
  }

  final void tell(int event, Object subject, long bytes) {
    world.tell(this, event, subject, bytes);
  }

  /**
   * Allocates up to this much, in small objects or as one array, and returns what it got.
   *
   * @param array whether it is all or nothing
   */
  final double allocate(double wanted, boolean array) {
    double got = 0;
    while (got < wanted && !isWaiting()) {
      // The JDK's sites announce a large array even while they are disarmed.
      boolean counts = world.armed() || (array && wanted > HeavyTasks.HEAVY_HEAPS * world.heap.max);
      long left = counts ? AllocPacerHook.countdown(id) : Long.MAX_VALUE;
      long bytes = (long) Math.ceil(array ? wanted : Math.min(wanted - got, CHUNK_BYTES));
      if (!announced && (array ? bytes > left : left < 32)) {
        announced = array;
        AllocPacerHook.setCountdown(id, left - (array ? bytes : 32));
        try {
          tell(AllocPacerRuntime.REFILL, null, array ? bytes : 32);
        } catch (OutOfMemoryError aborted) {
          world.aborts++;
          announced = false;
          fail();
          return 0;
        }
        // A countdown that the refill has left at nothing lets one object through.
        AllocPacerHook.setCountdown(id, Math.max(array ? 0 : 32, AllocPacerHook.countdown(id)));
        continue;
      }
      bytes = array ? bytes : Math.min(bytes, left);
      ModelHeap.Result result = world.heap.allocate(bytes);
      if (result != ModelHeap.Result.DONE) {
        stalledSeconds += World.STEP_SECONDS;
        if (result == ModelHeap.Result.OUT_OF_MEMORY) {
          world.outOfMemoryErrors++;
          announced = false;
          fail();
          return 0;
        }
        break;
      }
      if (world.armed() && !announced) {
        AllocPacerHook.setCountdown(id, left - bytes);
      }
      announced = false;
      counter += bytes;
      got += bytes;
    }
    return got;
  }
}
