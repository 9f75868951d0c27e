package dev.allocpacer.it.routes;

import dev.allocpacer.it.workload.KeepAliveClient;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One connection to a server. Its calls return false if refused, and throw for any other fault. */
final class Client implements AutoCloseable {
  private final Server server;
  private final KeepAliveClient http;
  private final @Nullable ManagedChannel channel;

  Client(Server server, int port) {
    this.server = server;
    http = new KeepAliveClient(port);
    channel =
        server == Server.GRPC
            ? Grpc.newChannelBuilderForAddress(
                    Servers.HOST, port, InsecureChannelCredentials.create())
                .build()
            : null;
  }

  /** Each has a path and a query of its own. */
  boolean light() {
    return call("/light", "/" + UUID.randomUUID() + "?secret=" + UUID.randomUUID());
  }

  boolean heavy() {
    return call("/heavy", "?secret=1");
  }

  boolean hasReconnected() {
    return http.connections() > 1;
  }

  boolean call(String method, String rest) {
    try {
      if (channel == null) {
        http.get("/" + server + method + rest);
      } else {
        OnGrpc.call(channel, server + method);
      }
      return true;
    } catch (KeepAliveClient.Refused refused) {
      return false;
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == Status.Code.UNAVAILABLE && e.getCause() == null) {
        return false;
      }
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.shutdownNow();
    }
  }
}
