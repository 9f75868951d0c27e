package dev.allocpacer.rewrite.loading;

import dev.allocpacer.frameworks.Frameworks;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows which classes have been chosen for allocation hooks, and chooses those that get them ahead
 * of need. It goes by name and origin alone, since reading every class is what slows a start.
 */
public final class Selection {
  /** Nearly every heavy allocator passes through these every few kilobytes. */
  private static final Set<String> CORE =
      Set.of(
          "java/lang/String",
          "java/lang/StringLatin1",
          "java/lang/StringUTF16",
          "java/lang/StringConcatHelper",
          "java/lang/AbstractStringBuilder",
          "java/lang/Integer",
          "java/lang/Long",
          "java/nio/HeapByteBuffer",
          "java/util/Arrays",
          "java/util/ArrayList",
          "java/util/HashMap");

  /** All of a small program, whatever jars it comes in: its loops may never return. */
  private static final int EARLY_CLASSES = 100;

  /** Bounds what a large application adds to its start, and recompiles when the gate opens. */
  private static final int OWN_CLASSES = 1000;

  private final ClassFilter filter;
  private final @Nullable ClassLoader platform = ClassLoader.getPlatformClassLoader();
  private final String mainPackage;
  private final NameSet chosen = new NameSet();

  // Guarded by this.
  private int earlyLeft = EARLY_CLASSES;
  private int ownLeft = OWN_CLASSES;

  /** Takes the internal name of the main class, or an empty one if it is unknown. */
  public Selection(ClassFilter filter, String mainClass) {
    this.filter = filter;
    mainPackage = mainClass.substring(0, mainClass.lastIndexOf('/') + 1);
  }

  /** In a JVM that has been running, no class is early. */
  public synchronized void skipEarlyClasses() {
    earlyLeft = 0;
  }

  /** Decides for a class that is being loaded, and returns whether its sites get hooks. */
  boolean chooseAtLoad(
      @Nullable ClassLoader loader, String name, @Nullable ProtectionDomain domain) {
    return isChosen(name)
        || ((filter.hasIncludes() || (isJdk(loader) ? isCore(name) : takesOneMore(name, domain)))
            && choose(name));
  }

  /** Returns whether the class may have hooks. If so, every class of its name will get them. */
  public boolean choose(String name) {
    boolean allowed = filter.hooksSitesOf(name);
    if (allowed) {
      chosen.add(name);
    }
    return allowed;
  }

  public boolean isChosen(String name) {
    return chosen.mayContain(name) && filter.hooksSitesOf(name);
  }

  public boolean isAllowed(String name) {
    return filter.hooksSitesOf(name);
  }

  static boolean isCore(String name) {
    return CORE.contains(name) || Frameworks.allocatesLargeArrays(name);
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isJdk(@Nullable ClassLoader loader) {
    return loader == null || loader == platform;
  }

  /** Tells the application's own classes: those in or below main's package, or in no jar. */
  boolean isOwn(String name, @Nullable ProtectionDomain domain) {
    if (mainPackage.isEmpty() ? name.indexOf('/') < 0 : name.startsWith(mainPackage)) {
      return true;
    }
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location == null || location.getProtocol().equals("jrt")) {
      return false;
    }
    // Spring Boot and servlet containers name a library within an archive in the second way.
    String path = location.getPath();
    return !path.endsWith(".jar") && !path.endsWith(".jar!/");
  }

  private boolean takesOneMore(String name, @Nullable ProtectionDomain domain) {
    boolean own = isOwn(name, domain);
    synchronized (this) {
      if (own && ownLeft > 0) {
        ownLeft--;
        return true;
      } else if (earlyLeft > 0) {
        earlyLeft--;
        return true;
      }
      return false;
    }
  }
}
