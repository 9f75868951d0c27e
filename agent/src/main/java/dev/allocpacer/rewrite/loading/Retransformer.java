package dev.allocpacer.rewrite.loading;

import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.rewrite.bytecode.ParameterNames;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.MalformedParametersException;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the JVM and the transformer, and sends loaded classes through it without harm:
 * only while the heap has room, and with their parameter names. One thread at a time may ask it to.
 */
public final class Retransformer implements ClassFileTransformer {
  /** Each batch stops the JVM once, for longer the larger it is, and walks all loaded classes. */
  private static final int BATCH_CLASSES = 100;

  /** Makes the JVM refuse the batch, which is the only way to leave a class wholly as it is. */
  private static final byte[] NO_CLASS_FILE = new byte[1];

  /** Room is looked for closely for this long, and then again after a pause. */
  private static final Duration ROOM_PATIENCE = Duration.ofSeconds(1);

  private static final long SHORTAGE_PAUSE_NANOS = 100_000_000;

  private final Instrumentation instrumentation;
  private final Transformer transformer;

  /** The classes that have yet to pass through the transformer. Only the worker touches it. */
  private final Map<Class<?>, ParameterNames> pending = new LinkedHashMap<>();

  private volatile @Nullable Thread worker;

  /** False before {@code main}, when nobody else allocates. */
  private volatile boolean waitsForRoom;

  public Retransformer(Instrumentation instrumentation, Transformer transformer) {
    this.instrumentation = instrumentation;
    this.transformer = transformer;
  }

  /** From now on every class waits until there is room for it. */
  public void waitForRoom() {
    waitsForRoom = true;
  }

  /** May wait for as long as the heap stays full. After an error, the next call does the rest. */
  public synchronized void retransform(List<Class<?>> classes) {
    worker = Thread.currentThread();
    try {
      for (Class<?> type : classes) {
        prepare(type);
      }
      while (!pending.isEmpty()) {
        awaitRoom();
        List<Class<?>> left = new ArrayList<>(pending.keySet());
        int before = left.size();
        send(left.subList(0, Math.min(before, BATCH_CLASSES)));
        if (pending.size() == before) {
          // The JDK skips the transformer when it cannot allocate the class file.
          throw new OutOfMemoryError("no class reached the transformer");
        }
      }
    } finally {
      worker = null;
    }
  }

  private void prepare(Class<?> type) {
    if (pending.containsKey(type)) {
      return;
    }
    try {
      if (ParameterNames.mayBeLost(type)) {
        awaitRoom();
        pending.put(type, ParameterNames.of(type));
      } else {
        pending.put(type, ParameterNames.NONE);
      }
    } catch (LinkageError | MalformedParametersException | SecurityException unreadable) {
      transformer.refused(type.getName(), unreadable);
    }
  }

  /** The JVM takes a batch whole or not at all, so a refused one is halved to find the culprit. */
  private void send(List<Class<?>> batch) {
    Map<Class<?>, ParameterNames> before = new LinkedHashMap<>(pending);
    try {
      instrumentation.retransformClasses(batch.toArray(new Class<?>[0]));
    } catch (OutOfMemoryError exhausted) {
      pending.putAll(before);
      throw exhausted;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      pending.putAll(before);
      if (batch.size() > 1) {
        awaitRoom();
        send(batch.subList(0, batch.size() / 2));
        awaitRoom();
        send(batch.subList(batch.size() / 2, batch.size()));
      } else {
        // Usually a class that cannot be linked or initialised, and so could never run anyway.
        pending.remove(batch.get(0));
        transformer.refused(batch.get(0).getName(), e);
      }
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (redefined == null || Thread.currentThread() != worker) {
      return transformer.transform(loader, name, redefined != null, domain, original);
    }
    // If this throws, the JVM goes on with the original, and the class stays pending.
    byte[] named;
    try {
      named = pending.getOrDefault(redefined, ParameterNames.NONE).restoreIn(original);
    } catch (RuntimeException cannotKeepNames) {
      awaitRoom();
      return NO_CLASS_FILE;
    }
    byte[] hooked =
        transformer.transform(loader, name, true, domain, named != null ? named : original);
    pending.remove(redefined);
    // What the JVM does next allocates, and is the part that must not fail.
    awaitRoom();
    return hooked != null ? hooked : named;
  }

  private void awaitRoom() {
    while (waitsForRoom && !FreeMemory.ofThisJvm().awaitLastingRoom(ROOM_PATIENCE)) {
      FreeMemory.pause(SHORTAGE_PAUSE_NANOS);
    }
  }
}
