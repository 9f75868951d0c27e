package dev.allocpacer.rewrite.loading;

import java.util.List;

/** Tells the application's own classes from those of its libraries, as the choice of hooks does. */
public final class OwnCode {
  private final Selection selection =
      new Selection(new ClassFilter(List.of(), List.of()), MainClass.ofThisJvm());

  /** A generated proxy is not among them. */
  public boolean includes(Class<?> type) {
    try {
      return !type.getName().contains("$$")
          && selection.isOwn(LoadedClasses.internalName(type), type.getProtectionDomain());
    } catch (SecurityException guarded) {
      return false;
    }
  }
}
