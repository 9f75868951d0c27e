package dev.allocpacer.rewrite;

import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Hooks one method's allocation sites. An array is announced with its length before it is
 * allocated. Small allocations share one hook at the end of their straight run of code, and get
 * none if the run ends in a throw.
 *
 * <p>A run ends before any label, jump or monitor instruction. So a hook has the exception handlers
 * and the monitors of its sites, never parts a {@code new} from the label by which frames name it,
 * and leaves the JIT free to merge an allocation with its constructor's stores.
 */
final class SiteVisitor extends MethodVisitor {
  /** By the operand of {@code newarray}, which starts at 4. */
  private static final String PRIMITIVE_TYPES = "    ZCFDBSIJ";

  private final HookCalls calls;
  private final boolean jdkHasHooks;

  /** Estimated bytes of the sites in this run. */
  private int runBytes;

  /** A constructor call without an open {@code new} is {@code super(...)} or {@code this(...)}. */
  private int openNews;

  private boolean sawBuilder;

  /** The constant, 0 to 5, that the previous instruction pushed; otherwise -1. */
  private int smallConstant = -1;

  SiteVisitor(MethodVisitor next, HookCalls calls, boolean jdkHasHooks) {
    super(Opcodes.ASM9, next);
    this.calls = calls;
    this.jdkHasHooks = jdkHasHooks;
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.ANEWARRAY) {
      array('L');
    } else if (opcode == Opcodes.NEW && Call.isBuilder(type)) {
      sawBuilder = true;
    } else if (opcode == Opcodes.NEW) {
      openNews++;
    }
    smallConstant = -1;
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    if (opcode == Opcodes.NEWARRAY) {
      array(PRIMITIVE_TYPES.charAt(operand));
    }
    smallConstant = -1;
    super.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    calls.multiArray(descriptor.charAt(dimensions), dimensions);
    smallConstant = -1;
    super.visitMultiANewArrayInsn(descriptor, dimensions);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Call call = Call.of(owner, name, descriptor, jdkHasHooks);
    // A virtual clone() leads to a method with hooks of its own, unless Object's is named.
    boolean delegated =
        call == Call.OBJECT
            && name.equals("clone")
            && opcode != Opcodes.INVOKESPECIAL
            && !owner.equals("java/lang/Object");
    if (call != Call.PLAIN && !delegated) {
      site(call, owner);
    }
    smallConstant = -1;
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle factory, Object... arguments) {
    site(Call.ofDynamic(factory.getOwner(), descriptor, jdkHasHooks), factory.getOwner());
    smallConstant = -1;
    super.visitInvokeDynamicInsn(name, descriptor, factory, arguments);
  }

  private void site(Call call, String owner) {
    switch (call) {
      case CONSTRUCTOR -> {
        if (openNews > 0) {
          openNews--;
          runBytes += HookCalls.OBJECT_BYTES;
        }
      }
      case OBJECT -> runBytes += HookCalls.OBJECT_BYTES;
      case UNSIZED -> runBytes += HookCalls.UNSIZED_BYTES;
      case BUILDER_RESULT -> runBytes += sawBuilder || !jdkHasHooks ? HookCalls.OBJECT_BYTES : 0;
      case ARRAY_CLONE -> calls.arrayClone(owner.charAt(1));
      case BYTES -> calls.array('B');
      case CHARS -> calls.array('C');
      case REFERENCES -> calls.array('L');
      case COPY -> calls.copy();
      case COPY_OF_RANGE -> calls.copyOfRange();
      case PLAIN -> {}
    }
  }

  private void array(char elementType) {
    if (smallConstant >= 0) {
      runBytes +=
          HookCalls.ARRAY_HEADER_BYTES + smallConstant * HookCalls.elementBytes(elementType);
    } else {
      calls.array(elementType);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.ATHROW) {
      runBytes = 0;
    } else if ((opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN)
        || opcode == Opcodes.MONITORENTER
        || opcode == Opcodes.MONITOREXIT) {
      endRun();
    }
    boolean small = opcode >= Opcodes.ICONST_0 && opcode <= Opcodes.ICONST_5;
    smallConstant = small ? opcode - Opcodes.ICONST_0 : -1;
    super.visitInsn(opcode);
  }

  @Override
  public void visitVarInsn(int opcode, int local) {
    if (opcode == Opcodes.RET) {
      endRun();
    }
    smallConstant = -1;
    super.visitVarInsn(opcode, local);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    smallConstant = -1;
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitLdcInsn(Object value) {
    smallConstant = -1;
    super.visitLdcInsn(value);
  }

  @Override
  public void visitLabel(Label label) {
    endRun();
    super.visitLabel(label);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    endRun();
    super.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
    endRun();
    super.visitTableSwitchInsn(min, max, otherwise, targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    endRun();
    super.visitLookupSwitchInsn(otherwise, keys, targets);
  }

  private void endRun() {
    if (runBytes > 0) {
      calls.estimate(runBytes);
      runBytes = 0;
    }
    smallConstant = -1;
  }
}
