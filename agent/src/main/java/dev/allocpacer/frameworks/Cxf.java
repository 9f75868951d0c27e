package dev.allocpacer.frameworks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Apache CXF, whose servlet never calls the {@code service} method that it overrides. */
final class Cxf {
  private static final String EXCHANGE = "(Lorg/apache/cxf/message/Exchange;Ljava/lang/Object;";

  static final Framework FRAMEWORK =
      Servlets.servedBy("org/apache/cxf/transport/servlet/AbstractHTTPServlet");

  private Cxf() {}

  /** In JAX-RS a route is the templates that led to a resource method, joined. */
  static final class Resource extends RouteSite {
    private static final String STACK = "org.apache.cxf.jaxrs.model.OperationResourceInfoStack";
    private static final Call MESSAGE = new Call("getInMessage");
    private static final Call OPERATION = new Call("getMethodInfo");
    private static final Call METHOD = new Call("getHttpMethod");
    private static final Call RESOURCE = new Call("getClassResourceInfo");
    private static final Call TEMPLATE = new Call("getURITemplate");
    private static final Call VALUE = new Call("getValue");

    Resource() {
      super(
          Role.NAMES,
          "org/apache/cxf/jaxrs/JAXRSInvoker",
          "invoke",
          EXCHANGE + "Ljava/lang/Object;)");
    }

    @Override
    @Nullable RouteName read(Object invoker, Object[] arguments)
        throws ReflectiveOperationException {
      if (!(MESSAGE.on(arguments[0]) instanceof Map<?, ?> message
          && message.get(STACK) instanceof List<?> outermostFirst)) {
        return null;
      }
      List<@Nullable String> templates = new ArrayList<>();
      Object operation = null;
      for (Object step : outermostFirst) {
        operation = OPERATION.on(step);
        if (templates.isEmpty()) {
          templates.add(VALUE.text(TEMPLATE.on(RESOURCE.on(operation))));
        }
        templates.add(VALUE.text(TEMPLATE.on(operation)));
      }
      // A method that only finds a sub-resource has no verb.
      String verb = METHOD.text(operation);
      return verb == null ? null : RouteName.ofHttp(verb, JaxRs.join(templates), null, true);
    }

    @Override
    public boolean endsHandler() {
      return true;
    }

    @Override
    Object refuse(@Nullable Object invoker, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      Object known = Objects.requireNonNull(invoker);
      return classBeside(known, "org.apache.cxf.message.MessageContentsList")
          .getConstructor(List.class)
          .newInstance(List.of(JaxRs.unavailable(known, retrySeconds)));
    }
  }

  /** In JAX-WS a route is a service and its operation. SOAP has no answer that says "try later". */
  static final class Operation extends RouteSite {
    private static final Call SERVICE = new Call("getService");
    private static final Call OPERATION = new Call("getBindingOperationInfo");
    private static final Call NAME = new Call("getName");
    private static final Call LOCAL = new Call("getLocalPart");

    Operation() {
      super(Role.NAMES, "org/apache/cxf/service/invoker/AbstractInvoker", "invoke", EXCHANGE + ")");
    }

    @Override
    @Nullable RouteName read(Object invoker, Object[] arguments)
        throws ReflectiveOperationException {
      String service = LOCAL.text(NAME.on(SERVICE.on(arguments[0])));
      String operation = LOCAL.text(NAME.on(OPERATION.on(arguments[0])));
      return service == null || operation == null
          ? null
          : new RouteName("", service + "/" + operation, null, false);
    }

    @Override
    public boolean endsHandler() {
      return true;
    }
  }
}
