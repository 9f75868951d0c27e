package dev.allocpacer.it.routes;

import io.grpc.CallOptions;
import io.grpc.ForwardingServerCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executors;

public final class OnGrpc {
  private static final class Empty implements MethodDescriptor.Marshaller<String> {
    @Override
    public InputStream stream(String value) {
      return new ByteArrayInputStream(new byte[0]);
    }

    @Override
    public String parse(InputStream stream) {
      return "";
    }
  }

  /** Prints how each call is closed, as an interceptor for metrics would count it. */
  private static final class Statuses implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
      return next.startCall(
          new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
            @Override
            public void close(Status status, Metadata trailers) {
              System.out.println("intercepted " + status.getCode());
              super.close(status, trailers);
            }
          },
          headers);
    }
  }

  private OnGrpc() {}

  public static int start(String name) throws IOException {
    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(name);
    for (String method : List.of(name + "/light", name + "/heavy")) {
      service.addMethod(
          describe(method),
          ServerCalls.asyncUnaryCall(
              (request, response) -> {
                response.onNext(Work.at(method));
                response.onCompleted();
              }));
    }
    return NettyServerBuilder.forAddress(new InetSocketAddress(Servers.HOST, 0))
        .executor(Executors.newFixedThreadPool(Servers.THREADS))
        .addService(service.build())
        .intercept(new Statuses())
        .build()
        .start()
        .getPort();
  }

  static void call(ManagedChannel channel, String method) {
    ClientCalls.blockingUnaryCall(channel, describe(method), CallOptions.DEFAULT, "");
  }

  private static MethodDescriptor<String, String> describe(String method) {
    return MethodDescriptor.newBuilder(new Empty(), new Empty())
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(method)
        .build();
  }
}
