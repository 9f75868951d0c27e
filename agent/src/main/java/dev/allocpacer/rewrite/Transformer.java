package dev.allocpacer.rewrite;

import dev.allocpacer.frameworks.Frameworks;
import dev.allocpacer.log.Log;
import dev.allocpacer.snapshot.Rewriting;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the classes that the JVM offers to the rewriter, and keeps count. It runs inside class
 * loading, so it uses no lambda and no string concatenation: linking either loads classes.
 */
final class Transformer implements ClassFileTransformer {
  private final @Nullable ClassLoader ownLoader;
  private final ClassFilter filter;
  private final ClassRewriter rewriter;
  private final Log log;
  private final LongConsumer rewriteNanos;

  private final NameSet changed = new NameSet();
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

  Transformer(
      @Nullable ClassLoader ownLoader,
      ClassFilter filter,
      ClassRewriter rewriter,
      Log log,
      LongConsumer rewriteNanos) {
    this.ownLoader = ownLoader;
    this.filter = filter;
    this.rewriter = rewriter;
    this.log = log;
    this.rewriteNanos = rewriteNanos;
  }

  void takeBootClasses() {
    takesBootClasses = true;
  }

  boolean wants(@Nullable ClassLoader loader, String name) {
    return (loader == null || loader != ownLoader)
        && (!Frameworks.advisedIn(name).isEmpty() || filter.hooksSitesOf(name));
  }

  /** Returns whether a class file would change, without counting it unless it fails. */
  boolean wouldChange(String name, byte[] classFile) {
    try {
      return rewriter.rewrite(classFile, filter.hooksSitesOf(name)).sites() > 0;
    } catch (RuntimeException fault) {
      failed(name, fault);
      return false;
    }
  }

  boolean mayHaveChanged(String name) {
    return changed.mayContain(name);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (loader == null ? !takesBootClasses && redefined == null : loader == ownLoader) {
      return null;
    }
    long start = System.nanoTime();
    String known = name;
    try {
      // A loader may define a class without naming it.
      known = name != null ? name : ClassRewriter.nameOf(original);
      if (!wants(loader, known)) {
        return null;
      }
      ClassRewriter.Result result = rewriter.rewrite(original, filter.hooksSitesOf(known));
      count(known, result, redefined != null);
      rewriteNanos.accept(System.nanoTime() - start);
      return result.bytes();
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // The application's condition, and no moment to build a message.
      failedClasses.incrementAndGet();
      return null;
    } catch (Throwable fault) {
      failed(String.valueOf(known), fault);
      return null;
    }
  }

  private void count(String name, ClassRewriter.Result result, boolean redefinition) {
    if (result.sites() == 0 && result.skippedMethods() == 0) {
      return;
    }
    // Other agents retransform classes that are counted already.
    if (changed.add(name) || !redefinition) {
      classes.addAndGet(result.sites() > 0 ? 1 : 0);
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

  /** Counts a loaded class that the JVM would not retransform. */
  void refused(String name, Throwable cause) {
    failedClasses.incrementAndGet();
    log.debug("the JVM will not retransform " + name + ": " + cause);
  }

  Rewriting counts() {
    return new Rewriting(classes.get(), sites.get(), skippedMethods.get(), failedClasses.get());
  }
}
