package dev.allocpacer.rewrite.loading;

import dev.allocpacer.config.Glob;
import java.util.List;

/** Decides which classes may get allocation hooks. Names are internal ones, with slashes. */
public final class ClassFilter {
  /** Prefixes of the JDK classes that never get them, whatever the options say. */
  private static final String[] NEVER = {
    // The hook, and what a refill or a wait runs through.
    "java/lang/AllocPacer",
    "java/lang/Object",
    "java/lang/Thread",
    "java/lang/Throwable",
    "java/lang/System",
    "java/lang/Runtime",
    "java/lang/Stack",
    "java/lang/LiveStackFrame",
    "java/lang/SecurityManager",
    "java/lang/management/",
    "com/sun/management/",
    "sun/management/",
    "jdk/management/",
    "jdk/internal/",
    // Locks and schedulers, where one thread's wait is everyone's.
    "java/util/concurrent/locks/",
    "java/util/concurrent/ForkJoinPool",
    "java/util/concurrent/ForkJoinWorkerThread",
    "java/util/concurrent/DelayScheduler",
    "java/lang/VirtualThread",
    "java/lang/BaseVirtualThread",
    "sun/nio/ch/Poller",
    // What the collector and shutdown depend on.
    "java/lang/ref/",
    "java/nio/Bits",
    "java/lang/Shutdown",
    "java/lang/ApplicationShutdownHooks",
    // Loading and linking, which hold the JVM's own locks.
    "java/lang/Class",
    "java/lang/Module",
    "java/lang/module/",
    "java/lang/invoke/",
    "java/lang/constant/",
    "java/lang/classfile/",
    "java/lang/reflect/",
    "sun/invoke/",
    // Other observers.
    "java/lang/instrument/",
    "sun/instrument/",
    "jdk/jfr/",
    // Set-up and look-up, which are never a heavy allocator's only sites.
    "com/sun/jmx/",
    "java/io/ObjectStream",
    "java/lang/NamedPackage",
    "java/lang/Package",
    "java/lang/Process",
    "java/lang/PublicMethods",
    "java/lang/Weak",
    "java/net/URL",
    "java/security/",
    "java/util/Locale",
    "java/util/Properties",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/WeakHashMap",
    "java/util/jar/",
    "java/util/zip/ZipFile",
    "javax/management/",
    "sun/launcher/",
    "sun/net/www/",
    "sun/nio/fs/",
    "sun/reflect/",
    "sun/security/",
    "sun/util/",
  };

  /** Where the bytes of boxing, concatenation and array copies are allocated. */
  private static final String[] JDK_ALLOCATORS = {
    "java/lang/String", "java/lang/StringConcatHelper", "java/lang/Long", "java/util/Arrays"
  };

  private final Glob[] include;
  private final Glob[] exclude;

  public ClassFilter(List<Glob> include, List<Glob> exclude) {
    this.include = include.toArray(new Glob[0]);
    this.exclude = exclude.toArray(new Glob[0]);
  }

  boolean hooksSitesOf(String name) {
    if (name.startsWith("java")
        || name.startsWith("jdk/")
        || name.startsWith("sun/")
        || name.startsWith("com/sun/")) {
      for (String prefix : NEVER) {
        if (name.startsWith(prefix)) {
          return false;
        }
      }
    }
    return (include.length == 0 || matches(include, name))
        && (exclude.length == 0 || !matches(exclude, name));
  }

  /** Tells whether the user has named the classes that get hooks. */
  boolean hasIncludes() {
    return include.length > 0;
  }

  public boolean hooksJdkAllocators() {
    for (String name : JDK_ALLOCATORS) {
      if (!hooksSitesOf(name)) {
        return false;
      }
    }
    return true;
  }

  private static boolean matches(Glob[] globs, String name) {
    String dotted = name.replace('/', '.');
    for (Glob glob : globs) {
      if (glob.matches(dotted)) {
        return true;
      }
    }
    return false;
  }
}
