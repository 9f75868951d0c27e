package dev.allocpacer.frameworks;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Spring's {@code @Scheduled} and {@code @Async} methods, named {@code Class.method}. */
final class SpringJobs {
  private SpringJobs() {}

  private static @Nullable RouteName routeOf(@Nullable Object job) {
    return job instanceof Method method
        ? new RouteName(
            "", method.getDeclaringClass().getSimpleName() + "." + method.getName(), null, false)
        : null;
  }

  static final class Scheduled extends RouteSite {
    private static final Call METHOD = new Call("getMethod");

    Scheduled() {
      super(
          Role.RUNS,
          "org/springframework/scheduling/support/ScheduledMethodRunnable",
          "run",
          "()V");
    }

    @Override
    public boolean isJob() {
      return true;
    }

    @Override
    @Nullable RouteName read(Object job, Object[] arguments) throws ReflectiveOperationException {
      return routeOf(METHOD.on(job));
    }
  }

  /** The lambda that the interceptor hands to the executor. */
  static final class Async extends RouteSite {
    Async() {
      super(
          Role.RUNS,
          "org/springframework/aop/interceptor/AsyncExecutionInterceptor",
          "lambda$invoke$",
          "Ljava/lang/reflect/Method;)");
    }

    @Override
    public boolean isJob() {
      return true;
    }

    @Override
    @Nullable RouteName read(Object interceptor, Object[] arguments) {
      return routeOf(arguments[arguments.length - 1]);
    }
  }
}
