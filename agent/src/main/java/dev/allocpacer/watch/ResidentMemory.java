package dev.allocpacer.watch;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The physical memory of this process, as Linux divides it.
 *
 * @param anonymousBytes the heap of every collector but ZGC, and all that was allocated natively
 * @param sharedBytes ZGC's heap, which Linux counts once for each of its mappings
 */
record ResidentMemory(long anonymousBytes, long fileBytes, long sharedBytes) {
  /** The lines that matter come within this many bytes, unless the process is in many groups. */
  private static final int STATUS_BYTES = 4096;

  /** Returns null on other systems. Unlike NIO, a stream needs no direct memory. */
  static @Nullable ResidentMemory ofThisProcess() {
    try (InputStream status = new FileInputStream("/proc/self/status")) {
      byte[] text = new byte[STATUS_BYTES];
      int length = status.readNBytes(text, 0, text.length);
      return parse(new String(text, 0, length, StandardCharsets.ISO_8859_1));
    } catch (IOException | SecurityException unreadable) {
      return null;
    }
  }

  static @Nullable ResidentMemory parse(String status) {
    long anonymous = bytesAt(status, "\nRssAnon:");
    long file = bytesAt(status, "\nRssFile:");
    long shared = bytesAt(status, "\nRssShmem:");
    return anonymous < 0 || file < 0 || shared < 0
        ? null
        : new ResidentMemory(anonymous, file, shared);
  }

  private static long bytesAt(String status, String label) {
    int start = status.indexOf(label);
    int end = start < 0 ? -1 : status.indexOf(" kB", start);
    return end < 0
        ? -1
        : Long.parseLong(status.substring(start + label.length(), end).strip()) << 10;
  }

  /** Takes the committed heap, which bounds what is truly shared. */
  long totalBytes(long heapBytes) {
    return anonymousBytes + fileBytes + Math.min(sharedBytes, heapBytes);
  }
}
