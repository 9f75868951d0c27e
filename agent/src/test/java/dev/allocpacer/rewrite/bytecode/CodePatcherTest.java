package dev.allocpacer.rewrite.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.frameworks.Frameworks;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * ASM is the reference: with the hooks taken out again, it must write the same class as it does for
 * the original, which shows that every jump, handler, frame, line and variable has kept its place.
 */
class CodePatcherTest {
  @ParameterizedTest
  @ValueSource(strings = {"java/util", "java/time", "java/text", "sun/security"})
  void nothingButTheHooksHasChanged(String folder) throws IOException {
    List<String> different = new ArrayList<>();
    int compared = 0;
    try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/" + folder)))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        byte[] original = Files.readAllBytes(file);
        byte[] rewritten = ClassFiles.REWRITER.rewrite(original, true).bytes();
        if (rewritten == null || !Frameworks.advisedIn(ClassRewriter.nameOf(original)).isEmpty()) {
          continue;
        }
        ClassNode before = read(original);
        ClassNode after = read(rewritten);
        for (int i = 0; i < before.methods.size(); i++) {
          if (!unhook(after.methods.get(i), before.methods.get(i))) {
            after.methods.set(i, before.methods.get(i));
          }
        }
        compared++;
        if (!Arrays.equals(write(before), write(after))) {
          different.add(before.name);
        }
      }
    }
    assertThat(compared).isGreaterThan(20);
    assertThat(different).isEmpty();
  }

  /** Returns false for a method with a long sequence, which the tests of single sites cover. */
  private static boolean unhook(MethodNode method, MethodNode original) {
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node.getOpcode() == Opcodes.MULTIANEWARRAY) {
        return false;
      } else if (node instanceof MethodInsnNode call && call.owner.equals(RecordingHook.NAME)) {
        if (call.getPrevious().getOpcode() == Opcodes.ISUB && isPop(call.getNext())) {
          return false;
        }
        boolean clone = isPop(call.getNext()) && call.desc.equals("(I)I");
        boolean copy = call.getNext().getOpcode() == Opcodes.SWAP && call.desc.equals("(I)I");
        int before = clone ? 3 : call.name.equals("bytes") ? 2 : copy ? 1 : 0;
        for (int i = 0; i < before; i++) {
          method.instructions.remove(call.getPrevious());
        }
        if (clone || copy) {
          method.instructions.remove(call.getNext());
        }
        method.instructions.remove(call);
      } else if (node.getOpcode() == Opcodes.NOP) {
        method.instructions.remove(node);
      }
    }
    method.maxStack = original.maxStack;
    return true;
  }

  private static boolean isPop(AbstractInsnNode node) {
    return node.getOpcode() == Opcodes.POP;
  }

  private static ClassNode read(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    return type;
  }

  private static byte[] write(ClassNode type) {
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }
}
