package dev.allocpacer.rewrite;

import dev.allocpacer.frameworks.Event;
import dev.allocpacer.frameworks.Framework;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes a request that ends in a throw announce its end too, or all later requests on its thread
 * would seem to run inside it. Only a few classes serve requests, so ASM's cost does not matter.
 */
final class ThrownRequests extends ClassVisitor {
  private static final String THROWABLE = "java/lang/Throwable";

  private final String hook;
  private final List<Framework.Advised> methods;

  private ThrownRequests(ClassWriter writer, String hook, List<Framework.Advised> methods) {
    super(Opcodes.ASM9, writer);
    this.hook = hook;
    this.methods = methods;
  }

  static byte[] announce(byte[] classFile, String hook, List<Framework.Advised> methods) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ThrownRequests(writer, hook, methods), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    return Advice.of(methods, name, descriptor) == Event.REQUEST ? new Handler(method) : method;
  }

  private final class Handler extends MethodVisitor {
    private final Label start = new Label();

    Handler(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitLabel(start);
    }

    /** The handler comes last, so that the method's own ones catch first. */
    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      Label handler = new Label();
      visitLabel(handler);
      visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {THROWABLE});
      HookMethod ends = HookMethod.REQUEST_ENDS;
      visitMethodInsn(Opcodes.INVOKESTATIC, hook, ends.method, ends.descriptor, false);
      visitInsn(Opcodes.ATHROW);
      visitTryCatchBlock(start, handler, handler, null);
      super.visitMaxs(Math.max(1, maxStack), maxLocals);
    }
  }
}
