package dev.allocpacer.cli;

import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the running JVMs, without attaching to any. */
final class KnownJvms {
  private KnownJvms() {}

  /** Returns each one's main class or jar by pid, without arguments, which may hold secrets. */
  static SortedMap<Long, String> find() {
    SortedMap<Long, String> jvms = new TreeMap<>();
    AttachApi.listed().forEach((pid, command) -> jvms.put(pid, command.split(" ", 2)[0]));
    if (Proc.isAvailable()) {
      // Those with -XX:+PerfDisableSharedMem or a read-only /tmp are not listed above.
      ProcessHandle.allProcesses()
          .filter(process -> !jvms.containsKey(process.pid()) && isJvm(process))
          .forEach(process -> jvms.put(process.pid(), process.info().command().orElse("")));
    }
    jvms.remove(ProcessHandle.current().pid());
    jvms.keySet().removeIf(pid -> !JvmProcess.isAlive(pid));
    return jvms;
  }

  private static boolean isJvm(ProcessHandle process) {
    try {
      return new Proc(process.pid()).runsHotSpot();
    } catch (IOException notOurs) {
      return false;
    }
  }
}
