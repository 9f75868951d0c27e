package dev.allocpacer.leak;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * One sampled object. The allocating thread makes it, and only the searching thread uses it.
 *
 * <p>A weak reference that is not cleared proves little: young collections may treat it as strong.
 * So once the object's task has ended, the sample gets a witness, which is a weak reference to an
 * object that is known to be dead. When the witness has been cleared, and enough collections of the
 * whole heap have followed, the collector has had its chance to clear the sample too.
 */
final class Sample extends WeakReference<Object> {
  private final Origin origin;
  private final long sizeBytes;
  private final @Nullable String site;
  private long weightBytes;
  private @Nullable WeakReference<Object> witness;
  private long witnessedAtCollections = Long.MAX_VALUE;
  private long survivedCollections = -1;

  /** Takes the bytes of allocation that it stands for as its weight. */
  Sample(Object object, Origin origin, @Nullable String site, long sizeBytes, long weightBytes) {
    super(object);
    this.origin = origin;
    this.site = site;
    this.sizeBytes = sizeBytes;
    this.weightBytes = weightBytes;
  }

  String owner() {
    return origin.name();
  }

  long sizeBytes() {
    return sizeBytes;
  }

  long weightBytes() {
    return weightBytes;
  }

  void addWeight(long bytes) {
    weightBytes += bytes;
  }

  @Nullable String site() {
    return site;
  }

  boolean isDead() {
    return refersTo(null);
  }

  /** Tells whether it has outlived its task, its witness and so many more whole collections. */
  boolean hasSurvived(int collections) {
    return survivedCollections >= collections;
  }

  /**
   * Takes the proof as far as the collector's work so far allows.
   *
   * @param freshWitness a weak reference to an object that was dead from the start
   * @param collections how many collections of the whole heap have ended
   */
  void review(WeakReference<Object> freshWitness, long collections) {
    WeakReference<Object> mine = witness;
    if (mine == null) {
      witness = origin.inFlight().getAsBoolean() ? null : freshWitness;
    } else if (mine.refersTo(null)) {
      witnessedAtCollections = Math.min(witnessedAtCollections, collections);
      survivedCollections = collections - witnessedAtCollections;
    }
  }
}
