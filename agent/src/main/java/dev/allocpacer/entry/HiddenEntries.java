package dev.allocpacer.entry;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The files that the jar hides as {@code hidden/NAME.data}, held in memory, still compressed. A
 * {@code ZipFile} would keep a descriptor open after a detach, and would read nonsense once a
 * deployment copied a new jar over the old one.
 */
final class HiddenEntries {
  private static final String PREFIX = "hidden/";
  private static final String SUFFIX = ".data";

  // Sizes of the zip format's fixed records. Their fields are read by offset below.
  private static final int END_BYTES = 22;
  private static final int DIRECTORY_ENTRY_BYTES = 46;
  private static final int LOCAL_HEADER_BYTES = 30;
  private static final int END_SIGNATURE = 0x06054b50;

  private final Map<String, Entry> entries = new HashMap<>(4096);

  HiddenEntries(File jar) throws IOException {
    byte[] zip;
    try (RandomAccessFile file = new RandomAccessFile(jar, "r")) {
      zip = new byte[Math.toIntExact(file.length())];
      file.readFully(zip);
    }
    int end = zip.length - END_BYTES;
    while (end >= 0 && u4(zip, end) != END_SIGNATURE) {
      end--;
    }
    if (end < 0) {
      throw new ZipException(jar + " is not a whole jar");
    }
    int at = u4(zip, end + 16);
    for (int left = u2(zip, end + 10); left > 0; left--) {
      int nameBytes = u2(zip, at + 28);
      String name = new String(zip, at + DIRECTORY_ENTRY_BYTES, nameBytes, StandardCharsets.UTF_8);
      if (name.startsWith(PREFIX) && name.endsWith(SUFFIX)) {
        int header = u4(zip, at + 42);
        int data = header + LOCAL_HEADER_BYTES + u2(zip, header + 26) + u2(zip, header + 28);
        entries.put(
            name.substring(PREFIX.length(), name.length() - SUFFIX.length()),
            new Entry(
                Arrays.copyOfRange(zip, data, data + u4(zip, at + 20)),
                u2(zip, at + 10) == ZipEntry.DEFLATED,
                u4(zip, at + 24)));
      }
      at += DIRECTORY_ENTRY_BYTES + nameBytes + u2(zip, at + 30) + u2(zip, at + 32);
    }
  }

  boolean has(String name) {
    return entries.containsKey(name);
  }

  byte @Nullable [] read(String name) {
    Entry entry = entries.get(name);
    if (entry == null) {
      return null;
    }
    if (!entry.deflated) {
      return entry.stored.clone();
    }
    Inflater inflater = new Inflater(true);
    try {
      byte[] content = new byte[entry.size];
      inflater.setInput(entry.stored);
      inflater.inflate(content);
      return content;
    } catch (DataFormatException e) {
      throw new IllegalStateException("the jar's " + name + " is damaged", e);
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
    final byte[] stored;
    final boolean deflated;
    final int size;

    Entry(byte[] stored, boolean deflated, int size) {
      this.stored = stored;
      this.deflated = deflated;
      this.size = size;
    }
  }
}
