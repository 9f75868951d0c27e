package dev.allocpacer.pacing.account;

import dev.allocpacer.pacing.signal.Bulkhead;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.signal.SharedLimit;
import dev.allocpacer.threads.JvmThreads;
import dev.allocpacer.threads.OwnThreads;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who a thread is for as long as its name, its scope, its route and the options stay the same. */
public final class Identity {
  private static final String OUR_POOL = OwnThreads.PREFIX + "*";

  private final String threadName;
  private final @Nullable String scopeName;
  private final @Nullable RouteAccount route;
  private final Rules rules;
  private final Account pool;
  private final Account account;
  private final boolean service;
  private final boolean exempt;
  private final boolean abortable;
  private final boolean sheddable;
  private final SharedLimit[] limits;
  private final Bulkhead[] bulkheads;

  /** Takes who the thread was before, if that is known. */
  public Identity(
      Thread thread,
      String threadName,
      @Nullable String scopeName,
      @Nullable RouteAccount route,
      @Nullable Identity before,
      Accounts accounts,
      Rules rules) {
    this.threadName = threadName;
    this.scopeName = scopeName;
    this.route = route;
    this.rules = rules;
    pool =
        before != null && before.threadName.equals(threadName) && !before.pool.isRetired()
            ? before.pool
            : accounts.pool(threadName.startsWith(OwnThreads.PREFIX) ? OUR_POOL : threadName);
    account = scopeName == null ? pool : accounts.scope(scopeName);
    String poolName =
        pool.kind() == Account.Kind.POOL ? pool.name() : Accounts.poolName(threadName);
    String[] names = {
      threadName,
      poolName,
      scopeName == null ? threadName : scopeName,
      route == null ? threadName : route.name()
    };
    service = JvmThreads.isService(thread);
    exempt = service || rules.protects(names);
    abortable = !exempt && rules.aborts(names);
    sheddable = !exempt && rules.sheds(names);
    limits = rules.limitsFor(names);
    bulkheads = rules.bulkheadsFor(names);
  }

  @SuppressWarnings("ReferenceEquality") // A change of options makes new rules.
  public boolean stillHolds(
      String name, @Nullable String scope, @Nullable RouteAccount in, Rules current) {
    return rules == current
        && route == in
        && threadName.equals(name)
        && Objects.equals(scopeName, scope)
        && !pool.isRetired()
        && !account.isRetired();
  }

  @SuppressWarnings("ReferenceEquality") // A route has one account.
  public boolean isIn(RouteAccount other) {
    return route == other;
  }

  public Rules rules() {
    return rules;
  }

  public Account pool() {
    return pool;
  }

  /** Returns the one that is charged: the scope if there is one, or else the pool. */
  public Account account() {
    return account;
  }

  /** Returns the name of its route, else of its scope, else of its pool. */
  public String ownerName() {
    return route != null ? route.name() : account.name();
  }

  /** Tells whether it is one of the JVM's own threads, a carrier or one of ours. */
  public boolean isService() {
    return service;
  }

  /** Tells whether it never waits. */
  public boolean isExempt() {
    return exempt;
  }

  /** Tells whether its task may be ended when it alone would exhaust the heap. */
  public boolean isAbortable() {
    return abortable;
  }

  /** Tells whether its heavy request may be refused. */
  public boolean isSheddable() {
    return sheddable;
  }

  /** Returns the items of {@code max-concurrent} that apply. */
  public Bulkhead[] bulkheads() {
    return bulkheads;
  }

  public boolean isLimited() {
    return limits.length > 0;
  }

  /** Claims bytes from each limit that applies, and returns how long until all are earned. */
  public long claimFromLimits(long bytes, boolean small, long nowNanos) {
    long nanos = 0;
    for (SharedLimit limit : limits) {
      nanos = Math.max(nanos, limit.claim(bytes, small, nowNanos));
    }
    return nanos;
  }

  public void awaitLimitsUntil(long untilNanos) {
    for (SharedLimit limit : limits) {
      limit.awaitedUntil(untilNanos);
    }
  }

  /** Returns the most credit that its limits can bear. */
  public long maxCreditBytes() {
    long bytes = Long.MAX_VALUE;
    for (SharedLimit limit : limits) {
      bytes = Math.min(bytes, limit.burstBytes());
    }
    return bytes;
  }
}
