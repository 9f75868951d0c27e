package dev.allocpacer.frameworks;

import java.lang.reflect.Field;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * gRPC's server, where a route is a method's full name. A call with one request is one task, which
 * runs when the client has finished. In a stream of requests each delivery is a task.
 */
final class Grpc extends RouteSite {
  static final String SERVER = "io/grpc/internal/ServerImpl";

  private static final Call DESCRIPTOR = new Call("getMethodDescriptor");
  private static final Call NAME = new Call("getFullMethodName");
  private static final Call TYPE = new Call("getType");
  private static final Call ONE_REQUEST = new Call("clientSendsOneMessage");
  private static final Call DESCRIBED = new Call("withDescription", String.class);
  private static final Call CLOSE = new Call("close", null, null);

  private static final ClassValue<Optional<Field>> CALL =
      new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> listener) {
          for (Field field : listener.getDeclaredFields()) {
            if (field.getName().equals("call") && field.trySetAccessible()) {
              return Optional.of(field);
            }
          }
          return Optional.empty();
        }
      };

  private final boolean endsRequests;

  Grpc(String callback) {
    super(Role.RUNS, "io/grpc/internal/ServerCallImpl$ServerStreamListenerImpl", callback, ")V");
    endsRequests = callback.equals("halfClosed");
  }

  @Override
  @Nullable RouteName read(Object listener, Object[] arguments)
      throws ReflectiveOperationException {
    Object method = DESCRIPTOR.on(callOf(listener));
    String name = NAME.text(method);
    boolean single = Objects.equals(ONE_REQUEST.on(TYPE.on(method)), true);
    return name == null || (single && !endsRequests) ? null : new RouteName("", name, null, single);
  }

  @Override
  Object refuse(@Nullable Object listener, Object[] arguments, String retrySeconds)
      throws ReflectiveOperationException {
    Object call = callOf(Objects.requireNonNull(listener));
    ClassLoader loader = call.getClass().getClassLoader();
    Object status = Class.forName("io.grpc.Status", true, loader).getField("UNAVAILABLE").get(null);
    CLOSE.on(
        call,
        DESCRIBED.on(status, "no room in the heap; retry after " + retrySeconds + " s"),
        Class.forName("io.grpc.Metadata", true, loader).getConstructor().newInstance());
    return true;
  }

  private static Object callOf(Object listener) throws IllegalAccessException {
    return CALL.get(listener.getClass()).orElseThrow().get(listener);
  }
}
