package dev.allocpacer.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a state file, for writer and reader alike.
 *
 * <pre>
 * allocpacer-state VERSION LENGTH CHECKSUM \n    ASCII; decimal, decimal, and CRC-32 in hex
 * LENGTH bytes                                   the JSON report in UTF-8
 * MILLIS PAUSED FULL CHECKSUM                    version 2 only; four big-endian 64-bit numbers
 * </pre>
 *
 * <p>A file is written as version 1. If the heap is then too full for a newer report, it is turned
 * into version 2 in place, and its {@link LaterCounts} are overwritten as they change.
 */
public final class StateFormat {
  private static final String MAGIC = "allocpacer-state";
  private static final int VERSION = 1;
  private static final int VERSION_WITH_COUNTS = 2;
  private static final int COUNTS_BYTES = 4 * Long.BYTES;
  private static final int MAX_HEADER_BYTES = 64;

  private StateFormat() {}

  public static byte[] encode(String report) {
    byte[] body = report.getBytes(UTF_8);
    String header =
        MAGIC + " " + VERSION + " " + body.length + " " + checksum(body, 0, body.length) + "\n";
    return ByteBuffer.allocate(header.length() + body.length)
        .put(header.getBytes(ISO_8859_1))
        .put(body)
        .array();
  }

  /** Whether these bytes are, or are the beginning of, a state file. */
  public static boolean recognises(byte[] file) {
    String start = new String(file, 0, Math.min(file.length, MAGIC.length()), ISO_8859_1);
    return MAGIC.startsWith(start);
  }

  /**
   * Returns the report in a state file.
   *
   * @throws IllegalArgumentException with a phrase that says what is wrong with the file
   */
  public static String decode(byte[] file) {
    if (!recognises(file)) {
      throw new IllegalArgumentException("not a state file");
    }
    String start = new String(file, 0, Math.min(file.length, MAX_HEADER_BYTES), ISO_8859_1);
    int bodyAt = start.indexOf('\n') + 1;
    if (bodyAt == 0) {
      throw new IllegalArgumentException(
          file.length == 0 ? "the file is empty" : "the state file is truncated in its header");
    }
    String[] fields = start.substring(0, bodyAt - 1).split(" ", -1);
    if (number(fields, 1) > VERSION_WITH_COUNTS) {
      throw new IllegalArgumentException(
          "the state file has format " + fields[1] + "; read it with a newer allocpacer");
    }
    int present = file.length - bodyAt;
    if (present < number(fields, 2)) {
      throw new IllegalArgumentException(
          "the state file is truncated: it has " + present + " of " + fields[2] + " bytes");
    }
    if (number(fields, 1) == VERSION_WITH_COUNTS) {
      present = (int) Math.max(0, number(fields, 2));
    }
    if (fields.length != 4 || !checksum(file, bodyAt, present).equals(fields[3])) {
      throw new IllegalArgumentException("the state file is damaged: its checksum does not match");
    }
    return new String(file, bodyAt, present, UTF_8);
  }

  /**
   * Returns the counts at the end of a file that decodes, or null if it has none that are whole.
   */
  public static @Nullable LaterCounts laterCounts(byte[] file) {
    int from = file.length - COUNTS_BYTES;
    if (from < 0 || file[MAGIC.length() + 1] != '0' + VERSION_WITH_COUNTS) {
      return null;
    }
    ByteBuffer numbers = ByteBuffer.wrap(file, from, COUNTS_BYTES);
    LaterCounts counts = new LaterCounts(numbers.getLong(), numbers.getLong(), numbers.getLong());
    String checksum = Long.toHexString(numbers.getLong());
    return checksum.equals(checksum(file, from, COUNTS_BYTES - Long.BYTES)) ? counts : null;
  }

  /** Writes {@link LaterCounts} into an open file, and allocates nothing once it is made. */
  static final class CountsWriter {
    private final ByteBuffer numbers = ByteBuffer.allocate(COUNTS_BYTES);
    private final byte[] version = {'0' + VERSION_WITH_COUNTS};
    private final int versionAt = MAGIC.length() + 1;
    private final CRC32 crc = new CRC32();
    private final RandomAccessFile file;
    private final long countsAt;

    CountsWriter(RandomAccessFile file) throws IOException {
      this.file = file;
      countsAt = file.length();
      // Linking a call can need heap, so each is made once now.
      encode(0, 0, 0);
      file.seek(countsAt);
      file.write(version, 0, 0);
    }

    void write(long millis, long pausedMillis, long fullCollections) throws IOException {
      encode(millis, pausedMillis, fullCollections);
      file.seek(versionAt);
      file.write(version, 0, 1);
      file.seek(countsAt);
      file.write(numbers.array(), 0, COUNTS_BYTES);
    }

    private void encode(long millis, long pausedMillis, long fullCollections) {
      numbers.clear().putLong(millis).putLong(pausedMillis).putLong(fullCollections);
      crc.reset();
      crc.update(numbers.array(), 0, numbers.position());
      numbers.putLong(crc.getValue());
    }
  }

  private static long number(String[] fields, int index) {
    try {
      return Long.parseLong(index < fields.length ? fields[index] : "");
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("the state file is damaged in its header", e);
    }
  }

  private static String checksum(byte[] bytes, int from, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, from, length);
    return Long.toHexString(crc.getValue());
  }
}
