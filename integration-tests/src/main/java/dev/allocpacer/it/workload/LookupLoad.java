package dev.allocpacer.it.workload;

/**
 * Sends small requests to a server as fast as it answers them. The arguments are its port and a
 * path. An operation is one request. Properties: threads, and those of {@link Clients}.
 */
public final class LookupLoad {
  private LookupLoad() {}

  public static void main(String[] args) throws InterruptedException {
    Clients clients = new Clients(15);
    for (int i = Integer.getInteger("threads", 32); i > 0; i--) {
      KeepAliveClient client = new KeepAliveClient(Integer.parseInt(args[0]));
      clients.heavy("lookup", 1, () -> client.get(args[1]));
    }
    clients.printResult();
  }
}
