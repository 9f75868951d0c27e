package dev.allocpacer.pacing.safety;

/**
 * The JDK code that may be on top of a waiting stack. It keeps its state in the objects that it was
 * given, and none in a carrier, a shared cache or a structure that other threads use without a
 * lock.
 *
 * <p>Channels cache their buffers and vectors by carrier, and a virtual thread that parks in them
 * leaves those to the next one. Concurrent collections make others spin while one thread allocates
 * a table. So a thread in any other JDK code carries its debt until it is back in its own.
 */
final class SafeJdkCode {
  private static final String[] PREFIXES = {
    // Text and numbers.
    "java.lang.String",
    "java.lang.AbstractStringBuilder",
    "java.lang.Character",
    "java.lang.Short",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Float",
    "java.lang.Double",
    "java.lang.Iterable",
    "java.math.",
    "java.util.Base64",
    "java.util.Formatter",
    "java.util.StringJoiner",
    "java.util.UUID",
    "java.util.regex.",
    // Plain collections, and streams over them.
    "java.util.Abstract",
    "java.util.Array",
    "java.util.BitSet",
    "java.util.Collection",
    "java.util.Hash",
    "java.util.ImmutableCollections",
    "java.util.Iterator",
    "java.util.Linked",
    "java.util.List",
    "java.util.Map",
    "java.util.Optional",
    "java.util.PriorityQueue",
    "java.util.Set",
    "java.util.Spliterator",
    "java.util.Tree",
    "java.util.function.",
    "java.util.stream.",
    // Buffers in memory, and whole files or bodies being read into them.
    "java.io.BufferedReader",
    "java.io.ByteArray",
    "java.io.CharArray",
    "java.io.InputStream",
    "java.io.OutputStream",
    "java.io.String",
    "java.nio.Bits",
    "java.nio.ByteBuffer",
    "java.nio.CharBuffer",
    "java.nio.DirectByteBuffer",
    "java.nio.Heap",
    // The XML parsers and their documents.
    "com.sun.org.apache.xerces.internal.",
    "javax.xml.parsers.",
  };

  private SafeJdkCode() {}

  static boolean includes(String className) {
    for (String prefix : PREFIXES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
