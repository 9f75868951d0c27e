package dev.allocpacer.frameworks;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * gRPC's server, where a route is a method's full name. A call with one request is one task, which
 * runs when the client has finished. In a stream of requests each delivery is a task.
 */
final class Grpc {
  static final String SERVER = "io/grpc/internal/ServerImpl";

  private static final Member CALL = new Member("call");
  private static final Call DESCRIPTOR = new Call("getMethodDescriptor");
  private static final Call NAME = new Call("getFullMethodName");

  private Grpc() {}

  /** The transport delivers an event to a call's interceptors, and through them to any handler. */
  static final class Delivery extends RouteSite {
    private static final Call TYPE = new Call("getType");
    private static final Call ONE_REQUEST = new Call("clientSendsOneMessage");

    private final boolean endsRequests;

    Delivery(String callback) {
      super(Role.RUNS, "io/grpc/internal/ServerCallImpl$ServerStreamListenerImpl", callback, ")V");
      endsRequests = callback.equals("halfClosed");
    }

    @Override
    @Nullable RouteName read(Object listener, Object[] arguments)
        throws ReflectiveOperationException {
      Object method = DESCRIPTOR.on(CALL.of(listener));
      String name = NAME.text(method);
      boolean single = Objects.equals(ONE_REQUEST.on(TYPE.on(method)), true);
      // For one request the name is provisional, so that the handler's site may still refuse it.
      return name == null || (single && !endsRequests)
          ? null
          : new RouteName("", name, single ? name : null, false);
    }
  }

  /**
   * The generated stubs' handler of one request, behind all interceptors. Its call is their
   * wrapper, so they all learn that it is closed, and a span that they made is current.
   */
  static final class Handler extends RouteSite {
    private static final Call DESCRIBED = new Call("withDescription", String.class);
    private static final Call CLOSE = new Call("close", null, null);

    Handler() {
      super(
          Role.NAMES,
          "io/grpc/stub/ServerCalls$UnaryServerCallHandler$UnaryServerCallListener",
          "onHalfClose",
          "()V");
    }

    @Override
    @Nullable RouteName read(Object listener, Object[] arguments)
        throws ReflectiveOperationException {
      String name = NAME.text(DESCRIPTOR.on(CALL.of(listener)));
      return name == null ? null : new RouteName("", name, null, true);
    }

    @Override
    public boolean endsHandler() {
      return true;
    }

    @Override
    Object refuse(@Nullable Object listener, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      Object known = Objects.requireNonNull(listener);
      Object status = classBeside(known, "io.grpc.Status").getField("UNAVAILABLE").get(null);
      CLOSE.on(
          CALL.of(listener),
          DESCRIBED.on(status, "no room in the heap; retry after " + retrySeconds + " s"),
          classBeside(known, "io.grpc.Metadata").getConstructor().newInstance());
      return true;
    }
  }
}
