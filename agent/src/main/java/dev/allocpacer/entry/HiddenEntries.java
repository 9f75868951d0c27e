package dev.allocpacer.entry;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The files that the jar hides as {@code hidden/NAME.data}. Only their index is on the heap. A
 * {@code ZipFile} will not do: it needs a file with a name, and checks no checksum.
 */
final class HiddenEntries {
  private static final String PREFIX = "hidden/";
  private static final String SUFFIX = ".data";

  /**
   * A zip within the jar, not compressed again, with the largest libraries. The JDK keeps the jar's
   * own directory in one array, and ZGC would keep a page of up to 32 MB for a large one.
   */
  private static final String PACKED = "packed.data";

  // Sizes of the zip format's fixed records. Their fields are read by offset below.
  private static final int END_BYTES = 22;
  private static final int MAX_COMMENT_BYTES = 0xffff;
  private static final int DIRECTORY_ENTRY_BYTES = 46;
  private static final int LOCAL_HEADER_BYTES = 30;
  private static final int END_SIGNATURE = 0x06054b50;

  private final JarBytes jar;
  private final Map<String, Entry> entries = new HashMap<>(4096);

  HiddenEntries(JarBytes jar) throws IOException {
    this.jar = jar;
    index(0, Math.toIntExact(jar.length()));
  }

  private void index(int zipOffset, int zipBytes) throws IOException {
    int tailBytes = Math.min(zipBytes, END_BYTES + MAX_COMMENT_BYTES);
    byte[] tail = jar.read((long) zipOffset + zipBytes - tailBytes, tailBytes);
    int end = tailBytes - END_BYTES;
    while (end >= 0 && u4(tail, end) != END_SIGNATURE) {
      end--;
    }
    if (end < 0) {
      throw new ZipException("the jar is not whole");
    }
    byte[] directory = jar.read((long) zipOffset + u4(tail, end + 16), u4(tail, end + 12));
    for (int at = 0; at < directory.length; ) {
      int nameBytes = u2(directory, at + 28);
      String name =
          new String(directory, at + DIRECTORY_ENTRY_BYTES, nameBytes, StandardCharsets.UTF_8);
      if (name.startsWith(PREFIX) && name.endsWith(SUFFIX)) {
        entries.put(
            name.substring(PREFIX.length(), name.length() - SUFFIX.length()),
            new Entry(directory, at, zipOffset));
      } else if (name.equals(PACKED)) {
        Entry packed = new Entry(directory, at, zipOffset);
        index(contentOffset(packed), packed.storedBytes);
      }
      at += DIRECTORY_ENTRY_BYTES + nameBytes + u2(directory, at + 30) + u2(directory, at + 32);
    }
  }

  boolean has(String name) {
    return entries.containsKey(name);
  }

  /** Returns the very bytes that the index describes, or throws; null if there is no such file. */
  byte @Nullable [] read(String name) {
    Entry entry = entries.get(name);
    if (entry == null) {
      return null;
    }
    try {
      byte[] stored = jar.read(contentOffset(entry), entry.storedBytes);
      byte[] content = entry.deflated ? inflate(stored, entry.contentBytes) : stored;
      CRC32 crc = new CRC32();
      crc.update(content, 0, content.length);
      if ((int) crc.getValue() != entry.crc) {
        throw new ZipException("wrong checksum");
      }
      return content;
    } catch (IOException | DataFormatException e) {
      throw new UncheckedIOException(
          "the jar is damaged or was overwritten, at " + name, new IOException(e));
    }
  }

  private int contentOffset(Entry entry) throws IOException {
    byte[] header = jar.read(entry.headerOffset, LOCAL_HEADER_BYTES);
    return entry.headerOffset + LOCAL_HEADER_BYTES + u2(header, 26) + u2(header, 28);
  }

  private static byte[] inflate(byte[] stored, int contentBytes) throws DataFormatException {
    Inflater inflater = new Inflater(true);
    try {
      byte[] content = new byte[contentBytes];
      inflater.setInput(stored);
      if (inflater.inflate(content) != contentBytes) {
        throw new DataFormatException("too short");
      }
      return content;
    } finally {
      inflater.end();
    }
  }

  private static int u2(byte[] zip, int at) {
    return (zip[at] & 0xff) | (zip[at + 1] & 0xff) << 8;
  }

  private static int u4(byte[] zip, int at) {
    return u2(zip, at) | u2(zip, at + 2) << 16;
  }

  private static final class Entry {
    final boolean deflated;
    final int crc;
    final int storedBytes;
    final int contentBytes;
    final int headerOffset;

    Entry(byte[] directory, int at, int zipOffset) {
      deflated = u2(directory, at + 10) == ZipEntry.DEFLATED;
      crc = u4(directory, at + 16);
      storedBytes = u4(directory, at + 20);
      contentBytes = u4(directory, at + 24);
      headerOffset = zipOffset + u4(directory, at + 42);
    }
  }
}
