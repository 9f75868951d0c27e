package dev.allocpacer.pacing.sim;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.rewrite.bytecode.ClassRewriter.Result;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** An eden whose survivors fill an old generation. As it is, it is Serial or Parallel. */
class GenerationalHeap extends ModelHeap {
  private static final double COPIED_PER_SECOND = 1500 * MB;
  private static final double COMPACTED_PER_SECOND = 1000 * MB;

  double eden;
  double survivor;
  double old;

  GenerationalHeap(Collector collector, double maxMb, double liveMb) {
    super(collector, maxMb, liveMb);
    old = cache.old;
    reading.oldMaxBytes = (long) (collector == Collector.G1 ? max : max * 2 / 3);
    publish();
  }

  double edenTarget() {
    return 0.28 * max;
  }

  double free() {
    return max - eden - survivor - old;
  }

  @Override
  Result allocate(double bytes) {
    if (eden + bytes > edenTarget() || bytes > free()) {
      collectYoung();
      if (bytes > free() - max / 40) {
        collectInFull();
      }
      publish();
      if (bytes > free() - max / 40) {
        return Result.OUT_OF_MEMORY;
      }
    }
    eden += bytes;
    return Result.DONE;
  }

  /** Returns the bytes that a young collection would copy. */
  double youngLive() {
    double bytes = 0;
    for (Data data : alive) {
      bytes += data.eden + data.survivor;
    }
    return bytes;
  }

  void collectYoung() {
    if (old + youngLive() > reading.oldMaxBytes) {
      collectInFull();
    } else {
      evacuate(0);
    }
  }

  /** What is alive in eden stays young for one more collection, as far as there is room. */
  final void evacuate(double oldBytesCopied) {
    double copied = youngLive();
    double staying = Math.min(1, max / 30 / Math.max(1, copied));
    survivor = 0;
    for (Data data : alive) {
      double promoted = data.survivor + (1 - staying) * data.eden;
      data.survivor = staying * data.eden;
      data.eden = 0;
      data.old += promoted;
      old += promoted;
      survivor += data.survivor;
    }
    eden = 0;
    reading.youngCollections++;
    double seconds = 0.002 + (copied + oldBytesCopied) / COPIED_PER_SECOND / parallelism();
    reading.youngPauseMillis += Math.round(1e3 * seconds);
    pause(seconds);
  }

  void collectInFull() {
    softlyHeld.forEach(data -> data.drop(data.total()));
    for (Data data : alive) {
      data.old = data.total();
      data.eden = 0;
      data.survivor = 0;
    }
    old = live();
    eden = 0;
    survivor = 0;
    reading.fullCollections++;
    troubles++;
    pause(old / COMPACTED_PER_SECOND / parallelism());
  }

  final void publish() {
    reading.oldCycles = reading.cycles + reading.fullCollections;
    reading.oldUsedBytes = (long) old;
    reading.survivorBytes = (long) survivor;
    reading.usedBytes = (long) (max - free());
  }

  @Override
  void advance(double seconds, SplittableRandom random) {
    publish();
  }

  @Override
  public boolean canCollect() {
    return false;
  }

  @Override
  BooleanSupplier beginCollection() {
    throw new AssertionError("a collection here would stop the world");
  }
}
