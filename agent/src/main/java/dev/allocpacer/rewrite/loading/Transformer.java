package dev.allocpacer.rewrite.loading;

import dev.allocpacer.frameworks.Frameworks;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.bytecode.ClassRewriter;
import dev.allocpacer.snapshot.Rewriting;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the chosen and the advised classes to the rewriter, and keeps count. It runs inside class
 * loading, so it uses no lambda and no string concatenation: linking either loads classes.
 */
public final class Transformer {
  private final @Nullable ClassLoader ownLoader;
  private final Selection selection;
  private final ClassRewriter toHook;
  private final ClassRewriter toGate;
  private final Log log;
  private final LongConsumer rewriteNanos;

  private final NameSet changed = new NameSet();
  private final NameSet counted = new NameSet();
  private final AtomicLong classes = new AtomicLong();
  private final AtomicLong sites = new AtomicLong();
  private final AtomicLong skippedMethods = new AtomicLong();
  private final AtomicLong failedClasses = new AtomicLong();
  private final AtomicBoolean warned = new AtomicBoolean();

  /**
   * If rewriting a JDK class needed that very class, the JVM would throw a ClassCircularityError
   * and remember it. So the boot loader's new classes pass until the rewriter has all it needs.
   */
  private volatile boolean takesBootClasses;

  private volatile boolean stopped;

  /**
   * Creates a transformer.
   *
   * @param toHook for the JDK's classes and those with advice
   * @param toGate for all others
   */
  public Transformer(
      @Nullable ClassLoader ownLoader,
      Selection selection,
      ClassRewriter toHook,
      ClassRewriter toGate,
      Log log,
      LongConsumer rewriteNanos) {
    this.ownLoader = ownLoader;
    this.selection = selection;
    this.toHook = toHook;
    this.toGate = toGate;
    this.log = log;
    this.rewriteNanos = rewriteNanos;
  }

  public void takeBootClasses() {
    takesBootClasses = true;
  }

  /** From now on every class is left as it comes. */
  public void stop() {
    stopped = true;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isAgents(@Nullable ClassLoader loader) {
    return loader != null && loader == ownLoader;
  }

  boolean mayHaveChanged(String name) {
    return changed.mayContain(name);
  }

  boolean hasAdvice(String name) {
    return Frameworks.mayBeBlockingQueue(name)
        ? selection.isAllowed(name)
        : !Frameworks.advisedIn(name).isEmpty();
  }

  /**
   * Returns the class with its hooks, or null to leave it.
   *
   * @throws OutOfMemoryError only for a class that is loaded already, which can be tried again
   */
  byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      boolean loaded,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (stopped || isAgents(loader) || (loader == null && !takesBootClasses && !loaded)) {
      return null;
    }
    String known = name;
    try {
      // A loader may define a class without naming it.
      known = name != null ? name : ClassRewriter.nameOf(original);
      boolean withSites =
          loaded ? selection.isChosen(known) : selection.chooseAtLoad(loader, known, domain);
      boolean advised = hasAdvice(known);
      if (!withSites && !advised) {
        return null;
      }
      long start = System.nanoTime();
      ClassRewriter rewriter = advised || selection.isJdk(loader) ? toHook : toGate;
      ClassRewriter.Result result = rewriter.rewrite(original, withSites);
      count(known, result, loaded, withSites);
      rewriteNanos.accept(System.nanoTime() - start);
      return result.bytes();
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      if (loaded) {
        throw exhausted;
      }
      // The application's condition, and no moment to build a message.
      failedClasses.incrementAndGet();
      return null;
    } catch (Throwable fault) {
      failed(String.valueOf(known), fault);
      return null;
    }
  }

  private void count(String name, ClassRewriter.Result result, boolean loaded, boolean withSites) {
    if (result.sites() == 0 && result.skippedMethods() == 0) {
      return;
    }
    // Other agents retransform classes that are counted already.
    boolean isNew = changed.add(name) || !loaded;
    boolean gainsSites = withSites && counted.add(name);
    classes.addAndGet(isNew && result.sites() > 0 ? 1 : 0);
    if (isNew || gainsSites) {
      sites.addAndGet(result.sites());
      skippedMethods.addAndGet(result.skippedMethods());
    }
  }

  /** Counts a class that is left as it was. Only the first one is worth a warning. */
  private void failed(String name, Throwable cause) {
    failedClasses.incrementAndGet();
    StringBuilder line = new StringBuilder("cannot rewrite ");
    line.append(name.replace('/', '.')).append(", so it runs unpaced: ").append(cause);
    if (warned.compareAndSet(false, true)) {
      log.warn(line.append(" (the report counts such classes; log=debug names them)").toString());
    } else {
      log.debug(line.toString());
    }
  }

  /** Counts a loaded class that cannot be retransformed. */
  void refused(String name, Throwable cause) {
    failedClasses.incrementAndGet();
    log.debug("cannot retransform " + name + ": " + cause);
  }

  public Rewriting counts() {
    return new Rewriting(classes.get(), sites.get(), skippedMethods.get(), failedClasses.get());
  }
}
