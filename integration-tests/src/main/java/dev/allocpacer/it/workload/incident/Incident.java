package dev.allocpacer.it.workload.incident;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The cases of {@link Incidents}. Each is described by the class that runs it. */
public enum Incident {
  THUMBNAILS,
  CONSUMER,
  /** Needs Java 21. */
  VIRTUAL,
  SOCKET_READS("-Xmx256m -XX:MaxDirectMemorySize=192m"),
  SCATTER,
  METER_LEAK,
  THREAD_LOCAL_LEAK,
  LISTENER_LEAK,
  JOB_LEAK,
  COLD_INDEXES,
  GZIP_NATIVE("-Xms512m -Xmx512m"),
  /** It was reported on the Serial collector. */
  THRASH;

  private final String flags;

  Incident() {
    this("-Xmx256m");
  }

  Incident(String flags) {
    this.flags = flags;
  }

  /** Returns the JVM flags with which the incident shows, apart from the choice of collector. */
  public List<String> flags() {
    return List.of(flags.split(" "));
  }

  /** Returns the name on the command line, such as {@code meter-leak}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Loads the live data and starts the ordinary traffic. */
  FieldPattern load(FieldWork work) throws IOException, ReflectiveOperationException {
    return switch (this) {
      case THUMBNAILS -> new Thumbnails(work);
      case CONSUMER -> new LaggingConsumer(work);
      case VIRTUAL -> new ThreadPerMessage(work);
      case SOCKET_READS -> new SocketReads(work);
      case SCATTER -> new Scatter(work);
      case METER_LEAK -> new MeterLeak(work);
      case THREAD_LOCAL_LEAK, LISTENER_LEAK, JOB_LEAK -> new HiddenLeaks(work, this);
      case COLD_INDEXES -> new ColdIndexes(work);
      case GZIP_NATIVE -> new GzipNative(work);
      case THRASH -> new Thrash(work);
    };
  }
}
