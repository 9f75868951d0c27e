package dev.allocpacer.rewrite.bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads, builds, inspects and loads class files for the rewriter's tests. */
public final class ClassFiles {
  public static final ClassRewriter REWRITER = new ClassRewriter(RecordingHook.NAME, true);

  private ClassFiles() {}

  public static byte[] read(String className) {
    String file = className.replace('.', '/') + ".class";
    try (InputStream in = ClassLoader.getSystemResourceAsStream(file)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Builds a class without frames whose static methods take nothing and return nothing. */
  static byte[] build(int version, Map<String, Consumer<MethodVisitor>> methods) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(version, Opcodes.ACC_PUBLIC, "Built", null, "java/lang/Object", null);
    methods.forEach(
        (name, body) -> {
          MethodVisitor code =
              writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, name, "()V", null, null);
          body.accept(code);
          code.visitInsn(Opcodes.RETURN);
          code.visitMaxs(0, 0);
        });
    return writer.toByteArray();
  }

  /** Returns the hooks that each method calls, by the method's name, for methods that call any. */
  public static Map<String, List<String>> hooksIn(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    Map<String, List<String>> hooks = new TreeMap<>();
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call && call.owner.equals(RecordingHook.NAME)) {
          hooks.computeIfAbsent(method.name, name -> new ArrayList<>()).add(call.name);
        }
      }
    }
    return hooks;
  }

  /** Defines the class in a loader of its own, where the JVM verifies it. */
  static Class<?> load(byte[] classFile) {
    return new ClassLoader(ClassFiles.class.getClassLoader()) {
      Class<?> define() {
        return defineClass(null, classFile, 0, classFile.length);
      }
    }.define();
  }

  /** Runs a static method and returns the calls that reached the hook. */
  static List<String> callsOf(Class<?> type, String method) throws ReflectiveOperationException {
    RecordingHook.CALLS.clear();
    type.getMethod(method).invoke(null);
    return List.copyOf(RecordingHook.CALLS);
  }
}
