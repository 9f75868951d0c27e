package dev.allocpacer.rewrite.bytecode;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** Finds the methods of a class file, and what its constants say about the calls they make. */
final class ClassFile {
  final byte[] bytes;
  final ClassReader reader;

  private final String hook;
  private final boolean jdkHasHooks;
  private final char[] text;

  /** By constant index, as far as they have been asked for. */
  private final @Nullable Call[] calls;

  /** The offset of the count of methods. */
  final int methods;

  ClassFile(byte[] bytes, String hook, boolean jdkHasHooks) {
    this.bytes = bytes;
    this.hook = hook;
    this.jdkHasHooks = jdkHasHooks;
    reader = new ClassReader(bytes);
    text = new char[reader.getMaxStringLength()];
    calls = new Call[reader.getItemCount()];
    int interfaces = reader.header + 6;
    methods = skipMembers(interfaces + 2 + 2 * u2(interfaces));
  }

  int u2(int at) {
    return reader.readUnsignedShort(at);
  }

  /** Returns the text of the constant whose index is at this offset. */
  String text(int at) {
    return reader.readUTF8(at, text);
  }

  /** Returns the offset that follows the attribute at this one. */
  int skipAttribute(int at) {
    return at + 6 + reader.readInt(at + 2);
  }

  /** Returns the offset that follows the field or method at this one. */
  int skipMember(int member) {
    int at = member + 8;
    for (int left = u2(member + 6); left > 0; left--) {
      at = skipAttribute(at);
    }
    return at;
  }

  /** Given the offset of a count of attributes, returns that of the one named so, or 0. */
  int attribute(int count, String name) {
    int at = count + 2;
    for (int left = u2(count); left > 0; left--) {
      if (text(at).equals(name)) {
        return at;
      }
      at = skipAttribute(at);
    }
    return 0;
  }

  /** Classifies the call to a method constant, or with {@code dynamic} to a call site constant. */
  Call call(int index, boolean dynamic) {
    Call known = calls[index];
    if (known == null) {
      known = dynamic ? classifyDynamic(reader.getItem(index)) : classify(reader.getItem(index));
      calls[index] = known;
    }
    return known;
  }

  String ownerOf(int method) {
    return reader.readClass(reader.getItem(method), text);
  }

  /** Returns the name of the class constant whose index is at this offset. */
  String className(int at) {
    return reader.readClass(at, text);
  }

  private Call classify(int method) {
    int ownerLength = u2(reader.getItem(u2(reader.getItem(u2(method)))));
    if (ownerLength == hook.length() && className(method).equals(hook)) {
      return Call.HOOK;
    }
    int nameAndType = reader.getItem(u2(method + 2));
    String name = text(nameAndType);
    // Decoding is most of the cost, and most names settle the matter alone.
    return jdkHasHooks && !Call.mayAllocateUnseen(name)
        ? Call.PLAIN
        : Call.of(className(method), name, text(nameAndType + 2), jdkHasHooks);
  }

  private Call classifyDynamic(int site) {
    int at = attribute(skipMembers(methods), "BootstrapMethods") + 8;
    for (int left = u2(site); left > 0; left--) {
      at += 4 + 2 * u2(at + 2);
    }
    String factory = ownerOf(u2(reader.getItem(u2(at)) + 1));
    return Call.ofDynamic(factory, text(reader.getItem(u2(site + 2)) + 2), jdkHasHooks);
  }

  /** Given the offset of a count of fields or methods, returns the one that follows them. */
  int skipMembers(int count) {
    int at = count + 2;
    for (int left = u2(count); left > 0; left--) {
      at = skipMember(at);
    }
    return at;
  }
}
