package dev.allocpacer.pacing.safety;

/**
 * The JDK code that may be on top of a waiting stack. It keeps its state in the objects that it was
 * given, and none in a carrier, a shared cache or a structure that other threads use without a
 * lock.
 *
 * <p>Channels cache their buffers and vectors by carrier, and a virtual thread that parks in them
 * leaves those to the next one. Concurrent collections make others spin while one thread allocates
 * a table. Colour models, the XML serializer's {@code CharInfo} and XSLT's {@code BasisLibrary}
 * fill static tables without a lock, where a wait would widen a race. So a thread in any other JDK
 * code carries its debt until it is back in its own.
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
    "java.io.Buffered",
    "java.io.ByteArray",
    "java.io.CharArray",
    "java.io.Data",
    "java.io.FileInputStream",
    "java.io.Filter",
    "java.io.InputStream",
    "java.io.ObjectInputStream",
    "java.io.ObjectOutputStream",
    "java.io.OutputStream",
    "java.io.PrintWriter",
    "java.io.Reader",
    "java.io.String",
    "java.io.Writer",
    "java.nio.Bits",
    "java.nio.ByteBuffer",
    "java.nio.CharBuffer",
    "java.nio.DirectByteBuffer",
    "java.nio.Heap",
    "java.nio.file.Files",
    "sun.nio.cs.StreamEncoder",
    // Compressing streams. A ZipFile is shared, with class loaders too.
    "java.util.jar.JarOutputStream",
    "java.util.zip.Checked",
    "java.util.zip.DeflaterOutputStream",
    "java.util.zip.GZIP",
    "java.util.zip.InflaterInputStream",
    "java.util.zip.InflaterOutputStream",
    "java.util.zip.ZipInputStream",
    "java.util.zip.ZipOutputStream",
    // Images, their readers and their writers. The registry of plug-ins is shared.
    "com.sun.imageio.plugins.",
    "java.awt.image.AffineTransformOp",
    "java.awt.image.BandedSampleModel",
    "java.awt.image.BufferedImage",
    "java.awt.image.ComponentSampleModel",
    "java.awt.image.ConvolveOp",
    "java.awt.image.DataBuffer",
    "java.awt.image.MultiPixelPackedSampleModel",
    "java.awt.image.Raster",
    "java.awt.image.SinglePixelPackedSampleModel",
    "javax.imageio.Image",
    "javax.imageio.stream.",
    "sun.awt.image.ByteComponentRaster",
    "sun.awt.image.ByteInterleavedRaster",
    "sun.awt.image.IntegerInterleavedRaster",
    // The XML parsers, their documents, and writing a document out.
    "com.sun.org.apache.xalan.internal.xsltc.trax.DOM2TO",
    "com.sun.org.apache.xalan.internal.xsltc.trax.TransformerImpl",
    "com.sun.org.apache.xerces.internal.",
    "com.sun.org.apache.xml.internal.serializer.To",
    "com.sun.org.apache.xml.internal.serializer.WriterTo",
    "com.sun.xml.internal.stream.",
    "javax.xml.parsers.",
    "org.xml.sax.helpers.XMLFilterImpl",
  };

  private SafeJdkCode() {}

  static boolean includes(String className, String method) {
    // A colour model touches none of its tables to make an image's pixels.
    if (className.startsWith("java.awt.image.")
        && method.equals("createCompatibleWritableRaster")) {
      return true;
    }
    for (String prefix : PREFIXES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
