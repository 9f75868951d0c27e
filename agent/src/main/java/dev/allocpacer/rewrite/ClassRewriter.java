package dev.allocpacer.rewrite;

import dev.allocpacer.rewrite.MethodScan.Code;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A pure function from a class file to one with hooks. It adds no member, computes no frame and
 * loads no class, and it leaves alone a method that has hooks already.
 */
public final class ClassRewriter {
  /** HotSpot never compiles a method with more bytes of code than this. */
  private static final int HUGE_METHOD_BYTES = 8000;

  /**
   * The outcome for one class.
   *
   * @param bytes null if the class is unchanged
   * @param sites the calls to the hook that were added
   * @param skippedMethods those left as they were because hooks would have made them too large
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed straight to the JVM.
  public record Result(byte @Nullable [] bytes, int sites, int skippedMethods) {}

  private final String hook;
  private final boolean jdkHasHooks;

  /**
   * Creates a rewriter.
   *
   * @param hook the internal name of the class to call
   * @param jdkHasHooks false if the JDK's strings, boxes and array copies are not being rewritten
   */
  public ClassRewriter(String hook, boolean jdkHasHooks) {
    this.hook = hook;
    this.jdkHasHooks = jdkHasHooks;
  }

  /**
   * Adds the class's advice, if it has any, and with {@code sites} its allocation hooks.
   *
   * @throws RuntimeException if the class file is malformed or newer than ASM
   */
  public Result rewrite(byte[] original, boolean sites) {
    ClassReader reader = new ClassReader(original);
    @Nullable Code[] methods = new MethodScan(original, reader, hook, jdkHasHooks).methods();
    if (Advice.ofClass(reader.getClassName()) == null && !(sites && mayAllocate(methods))) {
      return new Result(null, 0, 0);
    }
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      int known = tooLarge.size();
      ClassWriter writer = new ClassWriter(reader, 0);
      Pass pass = new Pass(writer, reader.getClassName(), methods, sites, tooLarge);
      reader.accept(pass, 0);
      try {
        if (tooLarge.size() == known) {
          return new Result(pass.hooks == 0 ? null : writer.toByteArray(), pass.hooks, known);
        }
      } catch (MethodTooLargeException e) {
        if (!tooLarge.add(e.getMethodName().concat(e.getDescriptor()))) {
          throw e;
        }
      }
    }
  }

  static String nameOf(byte[] classFile) {
    return new ClassReader(classFile).getClassName();
  }

  private static boolean mayAllocate(@Nullable Code[] methods) {
    for (Code code : methods) {
      if (code != null && code.mayAllocate()) {
        return true;
      }
    }
    return false;
  }

  /** Returning the writer's own visitor for a method makes ASM copy it without decoding it. */
  private final class Pass extends ClassVisitor {
    private final String owner;
    private final @Nullable Advice classAdvice;
    private final @Nullable Code[] methods;
    private final boolean sites;
    private final Set<String> tooLarge;
    private int nextMethod;
    private int hooks;

    Pass(
        ClassWriter writer,
        String owner,
        @Nullable Code[] methods,
        boolean sites,
        Set<String> tooLarge) {
      super(Opcodes.ASM9, writer);
      this.owner = owner;
      this.classAdvice = Advice.ofClass(owner);
      this.methods = methods;
      this.sites = sites;
      this.tooLarge = tooLarge;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
      Code code = methods[nextMethod++];
      if (code == null || code.hooked()) {
        return writer;
      }
      Advice advice = classAdvice == null ? null : classAdvice.ofMethod(access, name, descriptor);
      boolean hasSites = sites && code.mayAllocate() && !Call.isTypedCopy(owner, descriptor);
      if ((advice == null && !hasSites)
          || (!tooLarge.isEmpty() && tooLarge.contains(name.concat(descriptor)))) {
        return writer;
      }
      HookCalls calls = new HookCalls(writer, hook, code.maxLocals());
      MethodVisitor visitor = new Sizes(writer, calls, code, name, descriptor);
      if (advice != null) {
        visitor = advice.visitor(visitor, calls);
      }
      return hasSites ? new SiteVisitor(visitor, calls, jdkHasHooks) : visitor;
    }

    /** Makes room for a method's hooks, and notices if they would stop it being compiled. */
    private final class Sizes extends MethodVisitor {
      private final HookCalls calls;
      private final Code original;
      private final String name;
      private final String descriptor;

      Sizes(MethodVisitor writer, HookCalls calls, Code original, String name, String descriptor) {
        super(Opcodes.ASM9, writer);
        this.calls = calls;
        this.original = original;
        this.name = name;
        this.descriptor = descriptor;
      }

      @Override
      public void visitMaxs(int maxStack, int maxLocals) {
        Label end = new Label();
        super.visitLabel(end);
        if (original.length() <= HUGE_METHOD_BYTES && end.getOffset() > HUGE_METHOD_BYTES) {
          tooLarge.add(name.concat(descriptor));
        }
        hooks += calls.count();
        super.visitMaxs(maxStack + calls.extraStack(), maxLocals + calls.extraLocals());
      }
    }
  }
}
