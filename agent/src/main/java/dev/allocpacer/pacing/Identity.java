package dev.allocpacer.pacing;

import dev.allocpacer.budget.RateLimit;
import dev.allocpacer.threads.OwnThreads;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who a thread is for as long as its name, its scope and the options stay the same. */
final class Identity {
  private static final String OUR_POOL = OwnThreads.PREFIX + "*";

  private final String threadName;
  private final @Nullable String scopeName;
  final Rules rules;
  final Account pool;

  /** The one that is charged: the scope if there is one, or else the pool. */
  final Account account;

  final boolean service;

  /** Whether it never waits. */
  final boolean exempt;

  final RateLimit[] limits;

  private Identity(
      Thread thread,
      String threadName,
      @Nullable String scopeName,
      Account pool,
      Account account,
      Rules rules) {
    this.threadName = threadName;
    this.scopeName = scopeName;
    this.pool = pool;
    this.account = account;
    this.rules = rules;
    service = JvmThreads.isService(thread);
    exempt = service || rules.protects(threadName, scopeName);
    limits = rules.limitsFor(threadName, scopeName);
  }

  static Identity of(
      Thread thread,
      String threadName,
      @Nullable String scopeName,
      @Nullable Identity before,
      Accounts accounts,
      Rules rules) {
    Account pool =
        before != null && before.threadName.equals(threadName) && !before.pool.retired
            ? before.pool
            : accounts.pool(threadName.startsWith(OwnThreads.PREFIX) ? OUR_POOL : threadName);
    Account account = scopeName == null ? pool : accounts.scope(scopeName);
    return new Identity(thread, threadName, scopeName, pool, account, rules);
  }

  @SuppressWarnings("ReferenceEquality") // A change of options makes new rules.
  boolean holds(String name, @Nullable String scope, Rules current) {
    return rules == current
        && threadName.equals(name)
        && Objects.equals(scopeName, scope)
        && !pool.retired
        && !account.retired;
  }
}
