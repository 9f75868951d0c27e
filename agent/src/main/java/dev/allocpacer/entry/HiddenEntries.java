package dev.allocpacer.entry;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The files that the jar hides as {@code hidden/NAME.data}. Only their index is on the heap, and it
 * holds a 64-bit hash in place of each name. A {@code ZipFile} needs a file with a name and checks
 * no checksum. On JDK 25 it also takes 66 ms against 39 ms to open and read 450 classes, and keeps
 * 610 KB of heap against 210 KB.
 */
final class HiddenEntries {
  private static final String PREFIX = "hidden/";
  private static final String SUFFIX = ".data";

  /**
   * The zip within the jar that holds them, and is not compressed again. The JDK keeps the jar's
   * own directory on the heap for good, even if the agent steps aside, so that one must be small.
   */
  private static final String PACKED = "packed.data";

  // Sizes of the zip format's fixed records. Their fields are read by offset below.
  private static final int END_BYTES = 22;
  private static final int MAX_COMMENT_BYTES = 0xffff;
  private static final int DIRECTORY_ENTRY_BYTES = 46;
  private static final int LOCAL_HEADER_BYTES = 30;
  private static final int END_SIGNATURE = 0x06054b50;

  private final JarBytes jar;

  /** A hash table with open addressing. The jar has about 4,400 files. */
  private @Nullable Entry[] entries = new Entry[8192];

  private int count;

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
    long packedHash = hash(PACKED);
    for (int at = 0; at < directory.length; ) {
      int nameBytes = u2(directory, at + 28);
      long hash = hash(directory, at + DIRECTORY_ENTRY_BYTES, nameBytes);
      Entry entry = new Entry(hash, directory, at, zipOffset);
      if (hash == packedHash) {
        index(contentOffset(entry), entry.storedBytes);
      } else {
        add(entry);
      }
      at += DIRECTORY_ENTRY_BYTES + nameBytes + u2(directory, at + 30) + u2(directory, at + 32);
    }
  }

  private void add(Entry entry) {
    if (++count > entries.length / 4 * 3) {
      @Nullable Entry[] before = entries;
      entries = new Entry[2 * before.length];
      for (Entry each : before) {
        if (each != null) {
          entries[slotOf(each.nameHash)] = each;
        }
      }
    }
    entries[slotOf(entry.nameHash)] = entry;
  }

  /** Returns the slot that holds the entry with this hash, or else the free one that would. */
  private int slotOf(long nameHash) {
    int slot = Long.hashCode(nameHash) & (entries.length - 1);
    for (Entry taken; (taken = entries[slot]) != null && taken.nameHash != nameHash; ) {
      slot = (slot + 1) & (entries.length - 1);
    }
    return slot;
  }

  private @Nullable Entry find(String name) {
    return entries[slotOf(hash(PREFIX.concat(name).concat(SUFFIX)))];
  }

  private static long hash(String path) {
    byte[] bytes = path.getBytes(StandardCharsets.UTF_8);
    return hash(bytes, 0, bytes.length);
  }

  /** The FNV-1a hash. */
  private static long hash(byte[] bytes, int from, int length) {
    long hash = 0xcbf29ce484222325L;
    for (int i = from; i < from + length; i++) {
      hash = (hash ^ (bytes[i] & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }

  boolean has(String name) {
    return find(name) != null;
  }

  /** Returns the very bytes that the index describes, or throws; null if there is no such file. */
  byte @Nullable [] read(String name) {
    Entry entry = find(name);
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
    final long nameHash;
    final boolean deflated;
    final int crc;
    final int storedBytes;
    final int contentBytes;
    final int headerOffset;

    Entry(long nameHash, byte[] directory, int at, int zipOffset) {
      this.nameHash = nameHash;
      deflated = u2(directory, at + 10) == ZipEntry.DEFLATED;
      crc = u4(directory, at + 16);
      storedBytes = u4(directory, at + 20);
      contentBytes = u4(directory, at + 24);
      headerOffset = zipOffset + u4(directory, at + 42);
    }
  }
}
