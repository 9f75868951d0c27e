package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.state.Mailbox;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AttachRoundsIT {
  private static final int ROUNDS = 20;
  private static final String OPTIONS = OWN_STATE + ",limit=job-*:5MB/s,report=r.json";

  /** Threads and loaders go soon after a detach, not at once. Each try is a full collection. */
  private static final int TRIES = 10;

  private final Jdk jdk = Jdk.newest();
  private int censuses;

  @Tag("long")
  @Test
  void twentyRoundsLeaveNoThreadFileOrClassLoader() throws Exception {
    try (Child child = Operator.serve(Fork.on(jdk).flags("-XX:TieredStopAtLevel=1"))) {
      Operator operator = new Operator(jdk, child);
      // The first attach starts the JVM's listener, and puts the jar on the class path for good.
      operator.run("attach", OPTIONS, "jmx=true", "prometheus=0").succeeded();
      operator.run("detach").succeeded();
      assertThat(agentLoaders(child)).isEmpty();
      String afterOne = census(child);

      for (int round = 1; round < ROUNDS; round++) {
        // Most rounds leave the JDK's classes alone, which makes them several times quicker.
        round(
            operator, round == 1 ? "jmx=true,prometheus=0" : "include=" + Service.class.getName());
      }

      assertThat(agentLoaders(child)).isEmpty();
      // The JDK's cleaner closes each round's copy of the jar some time after its loader has gone.
      child.awaitThat(
          "as many threads and files as " + afterOne, () -> census(child).equals(afterOne));
      assertThat(operator.stateFolder()).isEmptyDirectory();
      assertThat(operator.exit().agentLines()).isEmpty();
    }
  }

  /** Sends what the two commands send, without starting a JVM for each. */
  private static void round(Operator operator, String options) throws Exception {
    VirtualMachine vm = VirtualMachine.attach(Long.toString(operator.jvm().pid()));
    try {
      Request attach = Request.of(Request.ATTACH, OPTIONS + "," + options);
      vm.loadAgent(operator.jar().toString(), attach.encode());
    } finally {
      vm.detach();
    }
    assertThat(operator.stateFiles()).hasSize(1);
    Mailbox mailbox = new Mailbox(operator.stateFolder().resolve(operator.stateFiles().get(0)));
    Reply reply =
        mailbox.send(
            Request.of(Request.DETACH, ""), Duration.ofMinutes(1), operator.jvm()::isAlive);
    assertThat(reply.status()).isEqualTo(Reply.DONE);
  }

  private String census(Child child) {
    String label = "census " + ++censuses + ": ";
    child.send(label);
    return child.awaitLine(label);
  }

  private List<String> agentLoaders(Child child) {
    String jcmd = jdk.tool("jcmd").toString();
    List<String> loaders = List.of();
    for (int tries = 0; tries == 0 || (tries < TRIES && !loaders.isEmpty()); tries++) {
      String histogram =
          Child.run(jcmd, Long.toString(child.pid()), "GC.class_histogram").succeeded().stdout();
      assertThat(histogram).contains("java.lang.String");
      loaders = histogram.lines().filter(line -> line.endsWith(".IsolatedLoader")).toList();
    }
    return loaders;
  }
}
