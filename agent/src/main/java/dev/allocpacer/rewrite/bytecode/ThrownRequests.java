package dev.allocpacer.rewrite.bytecode;

import dev.allocpacer.frameworks.Event;
import dev.allocpacer.frameworks.Framework;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Makes a request that ends in a throw announce its end too, or all later requests on its thread
 * would seem to run inside it. Only a few classes serve requests, so ASM's cost does not matter.
 */
final class ThrownRequests extends ClassVisitor {
  private static final String THROWABLE = "java/lang/Throwable";

  private final String owner;
  private final String hook;
  private final List<Framework.Advised> methods;

  private ThrownRequests(
      ClassWriter writer, String owner, String hook, List<Framework.Advised> methods) {
    super(Opcodes.ASM9, writer);
    this.owner = owner;
    this.hook = hook;
    this.methods = methods;
  }

  static byte[] announce(byte[] classFile, String hook, List<Framework.Advised> methods) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ThrownRequests(writer, reader.getClassName(), hook, methods), 0);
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
    return Advice.of(methods, name, descriptor) == Event.REQUEST
        ? new Handler(method, parameters(access, descriptor))
        : method;
  }

  /** Byte Buddy, ours or another agent's, rejects a frame that leaves out the parameters. */
  private Object[] parameters(int access, String descriptor) {
    List<Object> locals = new ArrayList<>();
    if ((access & Opcodes.ACC_STATIC) == 0) {
      locals.add(owner);
    }
    for (Type type : Type.getArgumentTypes(descriptor)) {
      locals.add(
          switch (type.getSort()) {
            case Type.OBJECT, Type.ARRAY -> type.getInternalName();
            case Type.LONG -> Opcodes.LONG;
            case Type.DOUBLE -> Opcodes.DOUBLE;
            case Type.FLOAT -> Opcodes.FLOAT;
            default -> Opcodes.INTEGER;
          });
    }
    return locals.toArray();
  }

  private final class Handler extends MethodVisitor {
    private final Label start = new Label();

    private final Object[] locals;

    Handler(MethodVisitor next, Object[] locals) {
      super(Opcodes.ASM9, next);
      this.locals = locals;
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
      visitFrame(Opcodes.F_FULL, locals.length, locals, 1, new Object[] {THROWABLE});
      HookMethod ends = HookMethod.REQUEST_ENDS;
      visitMethodInsn(Opcodes.INVOKESTATIC, hook, ends.method, ends.descriptor, false);
      visitInsn(Opcodes.ATHROW);
      visitTryCatchBlock(start, handler, handler, null);
      super.visitMaxs(Math.max(1, maxStack), maxLocals);
    }
  }
}
