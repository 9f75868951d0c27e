package dev.allocpacer.leak;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Makes a class hand each new leaf to the probe. A leaf is an object that can refer to no other: an
 * array of primitives, or an instance of a class whose fields are all primitive. No branch is
 * added, so the class's frames stay valid.
 */
final class ProbeInserter extends ClassVisitor {
  private static final String SOFT_REFERENCE = "java/lang/ref/SoftReference";

  private static final String TAKES_OBJECT = "(Ljava/lang/Object;)V";

  private final String probe;
  private final ClassWriter writer;
  private String className = "";
  private String superName = "";
  private boolean leaf;
  private boolean changed;

  private ProbeInserter(String probe, ClassWriter writer) {
    super(Opcodes.ASM9, writer);
    this.probe = probe;
    this.writer = writer;
  }

  /** Takes the internal name of the probe's class. */
  static ProbeInserter rewrite(byte[] classFile, String probe) {
    ClassReader reader = new ClassReader(classFile);
    ProbeInserter inserter = new ProbeInserter(probe, new ClassWriter(reader, 0));
    reader.accept(inserter, 0);
    return inserter;
  }

  /** Returns the class with its probes, or null if it has no place for one. */
  byte @Nullable [] classFile() {
    return changed ? writer.toByteArray() : null;
  }

  /** Tells whether the instances of exactly this class are leaves. */
  boolean isLeaf() {
    return leaf;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      String parent,
      String[] interfaces) {
    className = name;
    superName = parent;
    leaf =
        switch (parent) {
          case "java/lang/Object", "java/lang/Number", "java/lang/Record" -> true;
          default -> false;
        };
    super.visit(version, access, name, signature, parent, interfaces);
  }

  /** The reader visits every field before any method. */
  @Override
  public FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    leaf &= (access & Opcodes.ACC_STATIC) != 0 || Type.getType(descriptor).getSort() < Type.ARRAY;
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    return name.equals("<clinit>") ? next : new Sites(next, name.equals("<init>"));
  }

  private final class Sites extends MethodVisitor {
    private final boolean constructor;

    /** Objects whose constructors have yet to be called. Any other such call is on {@code this}. */
    private int uninitialised;

    Sites(MethodVisitor next, boolean constructor) {
      super(Opcodes.ASM9, next);
      this.constructor = constructor;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      super.visitTypeInsn(opcode, type);
      uninitialised += opcode == Opcodes.NEW ? 1 : 0;
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      super.visitIntInsn(opcode, operand);
      if (opcode == Opcodes.NEWARRAY) {
        probeArray();
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      if (name.equals("<init>")) {
        if (uninitialised > 0) {
          uninitialised--;
        } else if (constructor && owner.equals(superName)) {
          probeThis();
        }
      } else if ((name.equals("clone") && owner.length() == 2 && owner.charAt(0) == '[')
          || (name.equals("allocateUninitializedArray") && owner.endsWith("/Unsafe"))) {
        probeArray();
      }
    }

    private void probeArray() {
      super.visitInsn(Opcodes.DUP); // array, array
      call("array", TAKES_OBJECT); // array
    }

    private void probeThis() {
      if (leaf) {
        super.visitVarInsn(Opcodes.ALOAD, 0);
        call("object", TAKES_OBJECT);
      } else if (className.equals(SOFT_REFERENCE)) {
        call("soft", "()V");
      }
    }

    private void call(String method, String descriptor) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, probe, method, descriptor, false);
      changed = true;
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 1, maxLocals);
    }
  }
}
