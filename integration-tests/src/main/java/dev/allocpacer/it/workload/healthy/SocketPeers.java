package dev.allocpacer.it.workload.healthy;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Two jobs replicate pages over a socket, and each keeps a copy that grows to 25 % of the heap. The
 * sender waits for an acknowledgement of each page, and a read times out after 3 s. A thread that
 * waits so looks runnable to the JVM. The result is the number of rows.
 */
public final class SocketPeers {
  private static final int PAGES = 200;
  private static final int ROWS_PER_PAGE = Job.rowsIn(25) / PAGES;

  private SocketPeers() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(2);
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket sender = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket receiver = listener.accept()) {
      for (Socket end : List.of(sender, receiver)) {
        end.setSoTimeout(3000);
        end.setTcpNoDelay(true);
      }
      Job.run(
          () ->
              Job.sum(
                  List.of(pool.submit(() -> send(sender)), pool.submit(() -> receive(receiver)))));
    }
  }

  private static int send(Socket socket) throws IOException {
    List<byte[]> kept = new ArrayList<>();
    OutputStream output = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
    DataInputStream acknowledgements = new DataInputStream(socket.getInputStream());
    for (int page = 0; page < PAGES; page++) {
      for (byte[] row : Job.newRows(ROWS_PER_PAGE)) {
        kept.add(row);
        output.write(row);
      }
      output.flush();
      acknowledgements.readByte();
    }
    return kept.size();
  }

  private static int receive(Socket socket) throws IOException {
    List<byte[]> kept = new ArrayList<>();
    DataInputStream input =
        new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
    for (int page = 0; page < PAGES; page++) {
      for (byte[] row : Job.newRows(ROWS_PER_PAGE)) {
        input.readFully(row);
        kept.add(row);
      }
      socket.getOutputStream().write(1);
    }
    return kept.size();
  }
}
