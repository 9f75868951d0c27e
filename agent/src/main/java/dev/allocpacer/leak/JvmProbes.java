package dev.allocpacer.leak;

import dev.allocpacer.config.Glob;
import dev.allocpacer.hook.AllocPacerProbe;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.loading.AllClasses;
import dev.allocpacer.rewrite.loading.OwnCode;
import dev.allocpacer.threads.Loop;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Retransforms the application's own classes, and the few of the JDK's in which everybody's
 * strings, boxes and buffers are allocated. That can wait for room in the heap for any length of
 * time, so it has a thread of its own.
 */
public final class JvmProbes implements Probes, ClassFileTransformer {
  private static final Set<String> JDK_CLASSES =
      Set.of(
          "java.awt.image.DataBufferByte",
          "java.awt.image.DataBufferInt",
          "java.io.ByteArrayOutputStream",
          "java.io.InputStream",
          "java.lang.AbstractStringBuilder",
          "java.lang.Double",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.String",
          "java.lang.StringConcatHelper",
          "java.lang.StringLatin1",
          "java.lang.StringUTF16",
          "java.lang.ref.SoftReference",
          "java.nio.HeapByteBuffer",
          "java.time.Instant",
          "java.util.Arrays",
          "java.util.BitSet",
          "java.util.UUID",
          "java.util.concurrent.atomic.AtomicInteger",
          "java.util.concurrent.atomic.AtomicIntegerArray",
          "java.util.concurrent.atomic.AtomicLong",
          "java.util.concurrent.atomic.AtomicLongArray");

  /** Retransforming takes about two milliseconds a class. */
  private static final int MAX_OWN_CLASSES = 1000;

  private static final long IDLE_NANOS = 3_600_000_000_000L;

  private final Loop loop = new Loop("probes");
  private final Instrumentation instrumentation;
  private final Consumer<List<Class<?>>> retransform;
  private final List<Glob> excluded;
  private final Set<String> ownNames = ConcurrentHashMap.newKeySet();
  private final Set<Class<?>> chosen = ConcurrentHashMap.newKeySet();
  private final Set<Class<?>> changed = ConcurrentHashMap.newKeySet();
  private final Set<Class<?>> leaves = ConcurrentHashMap.newKeySet();
  private volatile boolean wanted;

  /** Guarded by this. */
  private boolean inserted;

  /**
   * Defines the probe's class, and changes no other yet.
   *
   * @param retransform sends loaded classes through every transformer, when the heap has room
   */
  public JvmProbes(
      Instrumentation instrumentation,
      Consumer<List<Class<?>>> retransform,
      List<Glob> excluded,
      Log log) {
    this.instrumentation = instrumentation;
    this.retransform = retransform;
    this.excluded = excluded;
    defineProbe();
    loop.start(
        this::apply,
        fault -> log.warn("cannot sample objects, so a leak will have no source: " + fault));
  }

  /** Like the hook, the probe lives in {@code java.lang}, where every class can see it. */
  private static void defineProbe() {
    if (Class.forName(Object.class.getModule(), "java.lang.AllocPacerProbe") != null) {
      return;
    }
    try (InputStream in = JvmProbes.class.getResourceAsStream("/java/lang/AllocPacerProbe.class")) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(Objects.requireNonNull(in).readAllBytes());
    } catch (IOException | IllegalAccessException e) {
      throw new IllegalStateException("cannot define the probe in java.lang", e);
    }
  }

  @Override
  public void insert(ObjLongConsumer<Object> listener) {
    AllocPacerProbe.connect(
        (object, bytes) -> {
          // A subclass of a leaf may have references.
          if (bytes == 0 || object.getClass().isArray() || leaves.contains(object.getClass())) {
            listener.accept(object, bytes);
          }
        });
    wanted = true;
    loop.wake();
  }

  /** Brings the code in line with what is wanted. After an error it may be called again. */
  private synchronized long apply() {
    if (wanted && !inserted) {
      List<Class<?>> classes = choose();
      chosen.addAll(classes);
      instrumentation.removeTransformer(this);
      instrumentation.addTransformer(this, true);
      retransform.accept(classes);
      inserted = true;
    }
    if (!wanted) {
      inserted = false;
      instrumentation.removeTransformer(this);
      chosen.clear();
      leaves.clear();
      if (!changed.isEmpty()) {
        retransform.accept(new ArrayList<>(changed));
        changed.clear();
      }
    }
    return IDLE_NANOS;
  }

  /** Returns the JDK's classes first, so that sampling begins while the others are changed. */
  private List<Class<?>> choose() {
    OwnCode ownCode = new OwnCode();
    List<Class<?>> classes = new ArrayList<>();
    List<Class<?>> own = new ArrayList<>();
    for (Class<?> type : AllClasses.of(instrumentation)) {
      if (!instrumentation.isModifiableClass(type)
          || type.getModule().equals(JvmProbes.class.getModule())) {
        continue;
      }
      if (JDK_CLASSES.contains(type.getName())) {
        classes.add(type);
      } else if (ownCode.includes(type)) {
        ownNames.add(type.getName());
        own.add(type);
      }
    }
    classes.addAll(own.subList(0, Math.min(own.size(), MAX_OWN_CLASSES)));
    for (Glob glob : excluded) {
      classes.removeIf(type -> glob.matches(type.getName()));
    }
    return classes;
  }

  @Override
  public void setInterval(long bytes) {
    AllocPacerProbe.setInterval(bytes);
  }

  @Override
  public void disconnect() {
    AllocPacerProbe.connect(null);
  }

  @Override
  public void remove() {
    disconnect();
    wanted = false;
    loop.wake();
  }

  /** Takes the probes out for good, and waits for as long as the heap is full. */
  public void close() {
    loop.stop();
    remove();
    apply();
  }

  @Override
  public boolean isOwn(String className) {
    return ownNames.contains(className);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (redefined == null || !chosen.contains(redefined)) {
      return null;
    }
    try {
      ProbeInserter result =
          ProbeInserter.rewrite(classFile, Type.getInternalName(AllocPacerProbe.class));
      byte[] probed = result.classFile();
      if (probed != null) {
        changed.add(redefined);
        if (result.isLeaf()) {
          leaves.add(redefined);
        }
      }
      return probed;
    } catch (RuntimeException tooLargeOrTooNew) {
      // What the class allocates through the JDK is still sampled.
      return null;
    }
  }
}
