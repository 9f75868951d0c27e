package dev.allocpacer.rewrite.bytecode;

/**
 * What a call allocates that no hook in the callee would see: because the callee is native or never
 * rewritten, or because the JIT replaces its body with an intrinsic.
 */
enum Call {
  /** Nothing, or nothing that the callee's own hooks miss. */
  PLAIN,
  HOOK,
  CONSTRUCTOR,
  BUILDER_CONSTRUCTOR,

  /** As {@code super.clone()} it may be Object's. Otherwise it has hooks of its own. */
  CLONE,
  OBJECT,
  UNSIZED,

  /** C2 fuses a builder's whole chain of calls into one allocation, and drops their bodies. */
  BUILDER_RESULT,

  /** The receiver is an array. */
  ARRAY_CLONE,

  /** With the next two: the last argument is the length of a new array. */
  BYTES,
  CHARS,
  REFERENCES,

  /** The arguments end in a length and a class. */
  COPY,

  /** The arguments end in two indexes and a class. */
  COPY_OF_RANGE;

  static final String ARRAYS = "java/util/Arrays";

  /** Whether {@link #of} can find anything in a method of this name, if the JDK has hooks. */
  static boolean mayAllocateUnseen(String name) {
    return switch (name) {
      case "<init>",
          "clone",
          "toString",
          "copyOf",
          "copyOfRange",
          "newInstance",
          "allocateInstance",
          "allocateUninitializedArray",
          "toBytes" ->
          true;
      default -> false;
    };
  }

  /**
   * Classifies a method.
   *
   * @param jdkHasHooks whether boxing, copying and string methods can be left to their own hooks,
   *     which know the size and cost their callers no bytecode
   */
  static Call of(String owner, String name, String descriptor, boolean jdkHasHooks) {
    if (name.equals("<init>")) {
      return isBuilder(owner) ? BUILDER_CONSTRUCTOR : CONSTRUCTOR;
    }
    if (name.equals("clone") && descriptor.equals("()Ljava/lang/Object;")) {
      // Before Java 5, an array's clone() was named as Object's.
      return owner.charAt(0) == '['
          ? ARRAY_CLONE
          : owner.equals("java/lang/Object") ? OBJECT : CLONE;
    }
    Call call =
        switch (name) {
          case "toString" -> !isBuilder(owner) ? PLAIN : jdkHasHooks ? BUILDER_RESULT : UNSIZED;
          case "copyOf" -> isTypedCopy(owner, descriptor) ? COPY : PLAIN;
          case "copyOfRange" -> isTypedCopy(owner, descriptor) ? COPY_OF_RANGE : PLAIN;
          case "newInstance" -> reflective(owner, descriptor);
          case "allocateInstance" -> isUnsafe(owner) ? OBJECT : PLAIN;
          case "allocateUninitializedArray" ->
              isUnsafe(owner) && descriptor.endsWith("I)Ljava/lang/Object;") ? BYTES : PLAIN;
          case "toBytes" ->
              owner.equals("java/lang/StringUTF16") && descriptor.equals("([CII)[B")
                  ? CHARS
                  : PLAIN;
          default -> PLAIN;
        };
    return call == PLAIN && !jdkHasHooks ? intoUnhookedJdk(owner, name) : call;
  }

  /** Classifies an {@code invokedynamic}, whose target is a hidden class that no agent sees. */
  static Call ofDynamic(String factory, String descriptor, boolean jdkHasHooks) {
    if (factory.equals("java/lang/invoke/LambdaMetafactory")) {
      return descriptor.startsWith("()") ? PLAIN : OBJECT;
    }
    return !jdkHasHooks && factory.equals("java/lang/invoke/StringConcatFactory") ? UNSIZED : PLAIN;
  }

  private static boolean isBuilder(String type) {
    return type.equals("java/lang/StringBuilder") || type.equals("java/lang/StringBuffer");
  }

  /** Whether this is one of the two intrinsics in {@code Arrays}, which their callers announce. */
  static boolean isTypedCopy(String owner, String descriptor) {
    return owner.equals(ARRAYS) && descriptor.endsWith("ILjava/lang/Class;)[Ljava/lang/Object;");
  }

  private static boolean isUnsafe(String type) {
    return type.equals("jdk/internal/misc/Unsafe") || type.equals("sun/misc/Unsafe");
  }

  private static Call reflective(String owner, String descriptor) {
    return switch (owner) {
      case "java/lang/reflect/Array" ->
          descriptor.equals("(Ljava/lang/Class;I)Ljava/lang/Object;") ? REFERENCES : UNSIZED;
      case "java/lang/reflect/Constructor", "java/lang/Class" -> OBJECT;
      default -> PLAIN;
    };
  }

  private static Call intoUnhookedJdk(String owner, String name) {
    return switch (owner) {
      case "java/lang/Character",
          "java/lang/Short",
          "java/lang/Integer",
          "java/lang/Long",
          "java/lang/Float",
          "java/lang/Double" ->
          name.equals("valueOf") ? OBJECT : PLAIN;
      case ARRAYS -> name.startsWith("copyOf") ? UNSIZED : PLAIN;
      case "java/lang/String" ->
          switch (name) {
            case "concat", "repeat", "substring", "getBytes", "toCharArray" -> UNSIZED;
            default -> PLAIN;
          };
      default -> PLAIN;
    };
  }
}
