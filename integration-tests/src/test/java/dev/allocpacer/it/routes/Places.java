package dev.allocpacer.it.routes;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.safety.InAgentsJvm;
import io.vertx.core.Vertx;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.File;
import java.io.FileInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.TryExecutor;
import org.eclipse.jetty.util.thread.strategy.AdaptiveExecutionStrategy;

/** Allocates in several places under limits, and prints where it waited. */
public final class Places {
  private static final int SIDE = 2000;

  private Places() {}

  public static void main(String[] args) throws Exception {
    InAgentsJvm.awaitAgent();
    System.setProperty("java.awt.headless", "true");
    File photo = new File("photo.bmp");
    ImageIO.write(new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_3BYTE_BGR), "bmp", photo);
    printWait(DataBufferByte.class, () -> ImageIO.read(photo));
    printWait(Files.class, () -> Files.readAllBytes(photo.toPath()));
    try (InputStream in = new FileInputStream(photo)) {
      printWait(FileInputStream.class, () -> in.readAllBytes());
    }
    runOnVertx();
    runOnJetty();
    System.exit(0);
  }

  /** Ends the work's wait once it has been seen beneath the hook of the given class. */
  private static void printWait(Class<?> site, Callable<Object> work) throws Exception {
    FutureTask<Object> task = new FutureTask<>(work);
    Thread thread = new Thread(task, site.getSimpleName());
    thread.start();
    while (!task.isDone()) {
      String stack =
          Stream.of(thread.getStackTrace())
              .map(StackTraceElement::getClassName)
              .toList()
              .toString();
      if (stack.matches(".*LockSupport.*AllocPacerHook\\d+, " + site.getName() + ",.*")) {
        System.out.println("waits in " + site.getSimpleName());
        thread.interrupt();
        thread.join();
      }
      Thread.sleep(10);
    }
  }

  private static Object allocate(String place) {
    Pacing.Scope scope = Pacing.scope("limited");
    try (scope) {
      Work.sink = new byte[SIDE * SIDE];
    }
    System.out.println(place + (scope.waited().isZero() ? " went on" : " waited"));
    return place;
  }

  private static void runOnVertx() {
    Vertx vertx = Vertx.vertx();
    vertx.executeBlocking(() -> allocate("ordered"), true).await();
    vertx.executeBlocking(() -> allocate("unordered"), false).await();
  }

  private record Selected(InvocationType getInvocationType) implements Runnable, Invocable {
    @Override
    public void run() {
      allocate(getInvocationType.name());
    }
  }

  /** The strategy finds a spare thread to select in its place, and so runs both tasks itself. */
  private static void runOnJetty() throws Exception {
    Queue<Runnable> tasks = new ArrayDeque<>();
    tasks.add(new Selected(Invocable.InvocationType.NON_BLOCKING));
    tasks.add(new Selected(Invocable.InvocationType.BLOCKING));
    TryExecutor spare = task -> true;
    AdaptiveExecutionStrategy strategy = new AdaptiveExecutionStrategy(tasks::poll, spare);
    strategy.start();
    strategy.produce();
  }
}
