package dev.allocpacer.rewrite.bytecode;

import dev.allocpacer.frameworks.Event;
import dev.allocpacer.frameworks.Framework;
import dev.allocpacer.frameworks.Frameworks;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * A pure function from a class file to one with hooks. It adds no member, computes no frame and
 * loads no class, and it leaves alone a method that has hooks already.
 */
public final class ClassRewriter {
  private static final int CONSTANT_COUNT_OFFSET = 8;

  /** Room for the hooks of most classes. */
  private static final int SPARE_BYTES = 256;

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
    ClassFile file = new ClassFile(original, hook, jdkHasHooks);
    String owner = file.className(file.reader.header + 2);
    List<Framework.Advised> advised = Frameworks.advisedIn(owner);
    boolean servesRequests = false;
    Edits edits = new Edits();
    AddedConstants constants = new AddedConstants(hook, file.reader.getItemCount());
    SiteFinder finder = new SiteFinder(file, edits, constants);
    // All that follows the constants, up to the offset `copied` in the original.
    Bytes body = null;
    int copied = file.reader.header;
    int hooks = 0;
    int skipped = 0;
    int method = file.methods + 2;
    for (int left = file.u2(file.methods); left > 0; left--) {
      int code = file.attribute(method + 6, "Code");
      Event event = advice(file, advised, method);
      if (code > 0 && finder.find(code, sites && hasSites(file, owner, method), event)) {
        body = body != null ? body : new Bytes(original.length - copied + SPARE_BYTES);
        body.copy(original, copied, code);
        boolean fits = new CodePatcher(file, code, edits, body).write();
        copied = fits ? file.skipAttribute(code) : code;
        hooks += fits ? edits.count() : 0;
        skipped += fits ? 0 : 1;
        servesRequests |= fits && event == Event.REQUEST;
      }
      method = file.skipMember(method);
    }
    byte[] bytes = body == null || hooks == 0 ? null : assemble(file, constants, body, copied);
    if (bytes != null && servesRequests) {
      bytes = ThrownRequests.announce(bytes, hook, advised);
    }
    return new Result(bytes, hooks, skipped);
  }

  public static String nameOf(byte[] classFile) {
    return new ClassReader(classFile).getClassName();
  }

  /** A class initialiser runs once and must not wait. An intrinsic's callers announce it. */
  private static boolean hasSites(ClassFile file, String owner, int method) {
    return !file.text(method + 2).equals("<clinit>")
        && !(owner.equals(Call.ARRAYS) && Call.isTypedCopy(owner, file.text(method + 4)));
  }

  private static @Nullable Event advice(
      ClassFile file, List<Framework.Advised> advised, int method) {
    Event event =
        advised.isEmpty() ? null : Advice.of(advised, file.text(method + 2), file.text(method + 4));
    // Queues are found by their names alone, and a static method has no queue to pass.
    return event == Event.TAKE && (file.u2(method) & Opcodes.ACC_STATIC) != 0 ? null : event;
  }

  /** Joins the constants, the body that follows them, and the original from {@code copied} on. */
  static byte[] assemble(ClassFile file, AddedConstants constants, Bytes body, int copied) {
    int header = file.reader.header;
    Bytes out =
        new Bytes(header + constants.bytes.size() + body.size() + file.bytes.length - copied);
    out.copy(file.bytes, 0, header);
    out.setU2(CONSTANT_COUNT_OFFSET, constants.count());
    out.copy(constants.bytes, 0, constants.bytes.size());
    out.copy(body, 0, body.size());
    out.copy(file.bytes, copied, file.bytes.length);
    return out.toArray();
  }
}
