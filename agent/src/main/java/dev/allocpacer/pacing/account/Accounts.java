package dev.allocpacer.pacing.account;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.threads.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The bounded set of pools and scopes. Those beyond the bound share one account. */
public final class Accounts {
  public static final int CAPACITY = 512;
  public static final int SHARES = 2 * (CAPACITY + 1);
  static final int LISTED = 100;
  private static final int LONGEST_NAME = 200;
  static final String OTHER = "(other)";

  private final Budget budget;
  private final Map<String, Account> pools = new ConcurrentHashMap<>();
  private final Map<String, Account> scopes = new ConcurrentHashMap<>();

  /** Filled without a lock, since a thread that stalls in here must not hold up another. */
  private final AtomicReferenceArray<@Nullable Account> slots =
      new AtomicReferenceArray<>(CAPACITY + 1);

  private final AtomicInteger slotsInUse = new AtomicInteger(1);
  private final Account other;
  private final NameChurn churn;
  private final Host host;

  public Accounts(Budget budget, Host host) {
    this.budget = budget;
    this.host = host;
    churn = new NameChurn(host.nanoTime());
    other = new Account(OTHER, Account.Kind.OTHER, 0, budget, host.nanoTime());
    slots.set(0, other);
  }

  /** Returns a thread's name with each run of digits as {@code #}. */
  public static String poolName(String threadName) {
    StringBuilder pool = new StringBuilder(threadName.length());
    boolean inDigits = false;
    for (int i = 0; i < threadName.length(); i++) {
      char c = threadName.charAt(i);
      boolean digit = c >= '0' && c <= '9';
      if (!digit || !inDigits) {
        pool.append(digit ? '#' : c);
      }
      inDigits = digit;
    }
    return pool.length() == 0 ? "(unnamed)" : pool.toString();
  }

  public Account pool(String threadName) {
    return find(pools, poolName(threadName), Account.Kind.POOL);
  }

  public Account scope(String name) {
    return find(scopes, name, Account.Kind.SCOPE);
  }

  /** Returns the account in whose lanes this one's bytes are counted. */
  public Account judgedWith(Account account, long nowNanos) {
    return account.isTooNewToJudge(nowNanos) ? other : account;
  }

  /** Returns one more than the highest slot ever used. */
  public int extent() {
    return slotsInUse.get();
  }

  public @Nullable Account at(int slot) {
    return slots.get(slot);
  }

  static String shortened(String name) {
    return name.length() <= LONGEST_NAME
        ? name
        : name.substring(0, name.offsetByCodePoints(LONGEST_NAME, -1));
  }

  private Account find(Map<String, Account> named, String fullName, Account.Kind kind) {
    String name = shortened(fullName);
    Account account = named.get(name);
    for (int slot = 1; account == null && slot <= CAPACITY; slot++) {
      if (slots.get(slot) == null) {
        long nowNanos = host.nanoTime();
        long judgedFromNanos =
            churn.isOneOfMany(nowNanos) ? nowNanos + NameChurn.WINDOW_NANOS : nowNanos;
        Account fresh = new Account(name, kind, slot, budget, judgedFromNanos);
        if (slots.compareAndSet(slot, null, fresh)) {
          slotsInUse.accumulateAndGet(slot + 1, Math::max);
          account = named.putIfAbsent(name, fresh);
          if (account == null) {
            return fresh;
          }
          slots.set(slot, null);
        }
      }
    }
    return account == null ? other : account;
  }

  /** Makes room for new names by folding the lightest accounts into {@code (other)}. */
  public void retireLightest() {
    if (pools.size() + scopes.size() < CAPACITY * 3 / 4) {
      return;
    }
    List<Account> all = heaviestFirst();
    for (Account account : all.subList(Math.min(all.size(), CAPACITY / 2), all.size())) {
      // One that is gaining on the listed ones keeps its place.
      if (account.bytesPerSecond() < all.get(LISTED).bytesPerSecond() + (1 << 20)) {
        (account.kind() == Account.Kind.POOL ? pools : scopes).remove(account.name());
        account.retireInto(other);
        slots.set(account.slot(), null);
      }
    }
  }

  public List<Allocator> view() {
    List<Allocator> rows = new ArrayList<>();
    Account rest = new Account(OTHER, Account.Kind.OTHER, 0, budget, host.nanoTime());
    rest.absorb(other);
    double restRate = other.bytesPerSecond();
    for (Account account : heaviestFirst()) {
      if (rows.size() >= LISTED) {
        rest.absorb(account);
        restRate += account.bytesPerSecond();
      } else if (account.totalBytes() > 0) {
        rows.add(account.view(account.bytesPerSecond()));
      }
    }
    if (rest.totalBytes() > 0) {
      rows.add(rest.view(restRate));
    }
    return rows;
  }

  private List<Account> heaviestFirst() {
    // The weights are read once, because they change during the sort.
    List<Map.Entry<Long, Account>> weighed = new ArrayList<>();
    for (Map<String, Account> named : List.of(pools, scopes)) {
      for (Account account : named.values()) {
        weighed.add(Map.entry(-account.totalBytes(), account));
      }
    }
    weighed.sort(Map.Entry.comparingByKey());
    List<Account> sorted = new ArrayList<>();
    for (Map.Entry<Long, Account> entry : weighed) {
      sorted.add(entry.getValue());
    }
    return sorted;
  }
}
