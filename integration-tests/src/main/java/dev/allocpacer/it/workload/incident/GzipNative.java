package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.KB;
import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;
import static dev.allocpacer.it.workload.FieldWork.threads;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Exports leave gzip streams unclosed, whose native buffers wait for a collection. Counts records.
 * Property: limitMb, the resident memory at which a container would kill the process. Passing it
 * counts as an OutOfMemoryError and ends the run. Needs Linux.
 */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class GzipNative implements FieldPattern {
  private static final String PEAK_RESIDENT = "VmHWM:";

  private final Node[] live = liveData(40);
  private final byte[] stored = compressed();
  private final int limitMb = Integer.getInteger("limitMb", 768);
  private final FieldWork work;
  private final Web web;

  GzipNative(FieldWork work) throws IOException {
    this.work = work;
    web = new Web(work, 16);
    web.route("/export", exchange -> export());
  }

  @Override
  public void start() {
    work.endAtFirstError(this);
    for (int i = threads(4); i > 0; i--) {
      Web.Client user = web.newClient();
      work.loop("user-" + i, 1, () -> user.get("/export"));
    }
    work.every("container", Duration.ofMillis(50), this::enforceLimit);
  }

  private void enforceLimit() throws IOException {
    if (peakResidentMb() > limitMb) {
      work.onOutOfMemory();
    }
  }

  private byte[] export() throws IOException {
    byte[] buffer = new byte[8 * KB];
    for (int i = 0; i < 500 && work.running(); i++) {
      InputStream unclosed = new GZIPInputStream(new ByteArrayInputStream(stored));
      while (unclosed.read(buffer) > 0) {
        work.keep(buffer);
      }
      work.countOperation();
      sleepMillis(1);
    }
    return Web.OK;
  }

  private static byte[] compressed() throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(output)) {
      gzip.write(Web.text(Rows.fetch(600).toString()));
    }
    return output.toByteArray();
  }

  private static long peakResidentMb() throws IOException {
    try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
      String peak = status.filter(line -> line.startsWith(PEAK_RESIDENT)).findFirst().orElseThrow();
      return Long.parseLong(peak.substring(PEAK_RESIDENT.length()).replace("kB", "").strip()) / KB;
    }
  }
}
