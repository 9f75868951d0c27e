package dev.allocpacer.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * The layout of a state file, for writer and reader alike.
 *
 * <pre>
 * allocpacer-state VERSION LENGTH CHECKSUM \n    ASCII; decimal, decimal, and CRC-32 in hex
 * LENGTH bytes                                   the JSON report in UTF-8
 * </pre>
 */
public final class StateFormat {
  private static final String MAGIC = "allocpacer-state";
  private static final int VERSION = 1;
  private static final int MAX_HEADER_BYTES = 64;

  private StateFormat() {}

  public static byte[] encode(String report) {
    byte[] body = report.getBytes(UTF_8);
    String header = MAGIC + " " + VERSION + " " + body.length + " " + checksum(body, 0) + "\n";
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
    if (number(fields, 1) > VERSION) {
      throw new IllegalArgumentException(
          "the state file has format " + fields[1] + "; read it with a newer allocpacer");
    }
    int present = file.length - bodyAt;
    if (present < number(fields, 2)) {
      throw new IllegalArgumentException(
          "the state file is truncated: it has " + present + " of " + fields[2] + " bytes");
    }
    if (fields.length != 4 || !checksum(file, bodyAt).equals(fields[3])) {
      throw new IllegalArgumentException("the state file is damaged: its checksum does not match");
    }
    return new String(file, bodyAt, present, UTF_8);
  }

  private static long number(String[] fields, int index) {
    try {
      return Long.parseLong(index < fields.length ? fields[index] : "");
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("the state file is damaged in its header", e);
    }
  }

  private static String checksum(byte[] bytes, int from) {
    CRC32 crc = new CRC32();
    crc.update(bytes, from, bytes.length - from);
    return Long.toHexString(crc.getValue());
  }
}
