package dev.allocpacer.frameworks;

import org.jspecify.annotations.Nullable;

/** A method of a framework's at which a route is known, and how to read it and refuse it there. */
public abstract class RouteSite {
  static final int UNAVAILABLE = 503;
  static final String RETRY_AFTER = "Retry-After";

  /** What the method is to its task. */
  public enum Role {
    /** It runs the task, or is within a request that does. */
    RUNS,
    /** It runs within a task that began earlier and ends later. */
    NAMES,
    /** It has a part in answering a request that was just refused. */
    FOLLOWS_REFUSAL
  }

  private final Role role;
  private final String owner;
  private final String method;
  private final String descriptor;

  /**
   * Declares a site.
   *
   * @param owner the internal name of the class, with slashes
   * @param method its name, or how that begins if this ends in {@code $}
   * @param descriptor a part of its descriptor
   */
  RouteSite(Role role, String owner, String method, String descriptor) {
    this.role = role;
    this.owner = owner;
    this.method = method;
    this.descriptor = descriptor;
  }

  public final Role role() {
    return role;
  }

  public final String owner() {
    return owner;
  }

  /** Tells whether the application's handler has run when the method returns. */
  public boolean endsHandler() {
    return role == Role.RUNS;
  }

  /** Tells a job, whose pieces are tasks of their own, from a request, whose pieces follow it. */
  public boolean isJob() {
    return false;
  }

  /** Tells whether this method of the owner is the site. */
  public final boolean is(String name, String fullDescriptor) {
    return (method.endsWith("$") ? name.startsWith(method) : name.equals(method))
        && fullDescriptor.contains(descriptor);
  }

  /** Returns null if this call has no route, or if the framework's version is not understood. */
  public final @Nullable RouteName route(@Nullable Object self, Object[] arguments) {
    try {
      return self == null ? null : read(self, arguments);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return null;
    }
  }

  /**
   * Answers that the service is unavailable. Returns what the method is to return in place of
   * running, anything if it is void, or null if it must run after all.
   */
  public final @Nullable Object refusal(@Nullable Object self, Object[] arguments, long seconds) {
    try {
      return refuse(self, arguments, Long.toString(seconds));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return null;
    }
  }

  /**
   * Returns an object that is the same in every call that serves one request, for a framework that
   * comes back to a request. Returns null if there is none.
   */
  public final @Nullable Object key(@Nullable Object self, Object[] arguments) {
    try {
      return self == null ? null : readKey(self, arguments);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return null;
    }
  }

  /** Takes a call that is returning, and tells whether its request will be answered later. */
  public final boolean answersLater(
      @Nullable Object self, Object[] arguments, @Nullable Object result) {
    try {
      return self != null && isUnanswered(self, arguments, result);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return false;
    }
  }

  /**
   * Has the framework run an action when the request has been answered or given up. If it cannot,
   * the action runs now. Returns what the method is to return in place of its result, or null.
   */
  public final @Nullable Object whenAnswered(
      Object[] arguments, @Nullable Object result, Runnable action) {
    try {
      return listen(arguments, result, action);
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError unknown) {
      action.run();
      return null;
    }
  }

  /** Finds one of the framework's classes by one of its objects. */
  static Class<?> classBeside(Object known, String name) throws ClassNotFoundException {
    return Class.forName(name, true, known.getClass().getClassLoader());
  }

  @Nullable Object readKey(Object self, Object[] arguments) throws ReflectiveOperationException {
    return null;
  }

  boolean isUnanswered(Object self, Object[] arguments, @Nullable Object result)
      throws ReflectiveOperationException {
    return false;
  }

  @Nullable Object listen(Object[] arguments, @Nullable Object result, Runnable action)
      throws ReflectiveOperationException {
    throw new NoSuchMethodException("the site answers within its call");
  }

  @Nullable RouteName read(Object self, Object[] arguments) throws ReflectiveOperationException {
    return null;
  }

  @Nullable Object refuse(@Nullable Object self, Object[] arguments, String retrySeconds)
      throws ReflectiveOperationException {
    return null;
  }
}
