package dev.allocpacer.leak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Type;

/** Runs rewritten classes, which the JVM verifies, against a probe that keeps what it is given. */
public class ProbeInserterTest {
  private static final List<Object> SEEN = new ArrayList<>();

  public static void array(Object array) {
    SEEN.add(array);
  }

  public static void object(Object object) {
    SEEN.add(object);
  }

  public static class Leaf implements Supplier<Object> {
    final int hash;

    public Leaf() {
      this(new Object().hashCode() > 0 ? 1 : 2);
    }

    Leaf(int hash) {
      this.hash = hash + new Object().hashCode();
    }

    @Override
    public Object get() {
      return List.of(this);
    }
  }

  public static class Node implements Supplier<Object> {
    static final int[] CONSTANT = new int[1];
    final Object[] children = new Object[2];

    @Override
    public Object get() {
      long[] numbers = children.length > 1 ? new long[3] : new long[4];
      return List.of(numbers, numbers.clone(), children.clone()).subList(0, 2);
    }
  }

  private static ProbeInserter rewrite(Class<?> type) throws IOException {
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      return ProbeInserter.rewrite(
          in.readAllBytes(), Type.getInternalName(ProbeInserterTest.class));
    }
  }

  private static Object run(Class<?> type) throws Exception {
    byte[] probed = rewrite(type).classFile();
    Class<?> twin =
        new ClassLoader(type.getClassLoader()) {
          Class<?> define() {
            return defineClass(type.getName(), probed, 0, probed.length);
          }
        }.define();
    SEEN.clear();
    return ((Supplier<?>) twin.getConstructor().newInstance()).get();
  }

  @Test
  void anObjectWithoutReferencesIsHandedOverOnce() throws Exception {
    assertThat(run(Leaf.class)).isEqualTo(SEEN);
    assertThat(rewrite(Leaf.class).isLeaf()).isTrue();
  }

  @Test
  void arraysOfPrimitivesAreHandedOverButNothingThatCouldKeepAGraphAlive() throws Exception {
    assertThat(run(Node.class)).isEqualTo(SEEN);
    assertThat(rewrite(Node.class).isLeaf()).isFalse();
  }

  @Test
  void aClassWithNoPlaceForAProbeIsLeftAlone() throws IOException {
    assertThat(rewrite(Supplier.class).classFile()).isNull();
  }
}
