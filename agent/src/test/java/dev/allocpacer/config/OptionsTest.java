package dev.allocpacer.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @Test
  void theDefaultsPaceAdaptivelyAndReportToStderr() {
    Settings defaults = Settings.defaults();
    assertThat(defaults)
        .isEqualTo(
            new Settings(
                Mode.PACE,
                PolicyName.ADAPTIVE,
                Duration.ofMillis(500),
                Duration.ofSeconds(30),
                true,
                Duration.ofMillis(25),
                List.of(),
                List.of(),
                List.of(),
                10,
                2,
                1.1,
                List.of(),
                List.of(),
                0,
                List.of(),
                List.of(),
                List.of("stderr"),
                false,
                null,
                false,
                defaults.stateDir(),
                "warn",
                OnSpiral.LOG,
                Duration.ofSeconds(30)));
    assertThat(defaults.stateDir()).hasParentRaw(Path.of(System.getProperty("java.io.tmpdir")));
  }

  @Test
  void everyOptionReachesItsSetting() {
    assertThat(
            Settings.parse(
                "mode=observe,policy=shenandoah,max-delay=20ms,shenandoah-cycle-slack=11,"
                    + "shenandoah-idle-slack=3,shenandoah-surcharge=1.5,limit=a:b*:100MB/s;2k,"
                    + "protect=http-*,max-gc-overhead=25%,include=com.*,exclude=org.*,"
                    + "report=r-%p.html,phases=detailed,prometheus=[::1]:9464,jmx=true,"
                    + "state-dir=state,log=debug,max-queue-time=7s,steer-gc=off,"
                    + "tolerance=0ms,shed=GET /export*,abort=*,on-spiral=dump,spiral-time=9s,"
                    + "max-concurrent=get /a:b*:2;job-#: 1"))
        .isEqualTo(
            new Settings(
                Mode.OBSERVE,
                PolicyName.SHENANDOAH,
                Duration.ofMillis(20),
                Duration.ofSeconds(7),
                false,
                Duration.ZERO,
                List.of(new Glob("GET /export*")),
                List.of(new Glob("*")),
                List.of(
                    new Concurrency(new Glob("GET /a:b*"), 2),
                    new Concurrency(new Glob("job-#"), 1)),
                11,
                3,
                1.5,
                List.of(new Limit(new Glob("a:b*"), 104_857_600), new Limit(new Glob("*"), 2048)),
                List.of(new Glob("http-*")),
                0.25,
                List.of(new Glob("com.*")),
                List.of(new Glob("org.*")),
                List.of("r-%p.html"),
                true,
                InetSocketAddress.createUnresolved("::1", 9464),
                true,
                Path.of("state"),
                "debug",
                OnSpiral.DUMP,
                Duration.ofSeconds(9)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MODE=Observe                        | mode=observe
          ` mode = observe , `                | mode=observe
          --mode=observe                      | mode=observe
          mode=pace,mode=observe              | mode=observe
          "mode=observe,jmx=yes"              | mode=observe,jmx=true
          'mode=observe',"jmx"='On'           | mode=observe,jmx=true
          mode=\u201cobserve\u201d            | mode=observe
          maxDelay=0.25s                      | max-delay=250ms
          max_delay=250\u00a0MS               | max-delay=250ms
          allocpacer.max.delay=250000us       | max-delay=250ms
          limit=100m                          | limit=*:104857600B/s
          limit=100mb/s                       | limit=*:104857600B/s
          limit=100 MiB                       | limit=*:104857600B/s
          limit="a b" : 0.5 GB / sec          | limit=a b:512m
          limit=a:1m,limit=b:2m               | limit=a:1m;b:2m
          max-concurrent="a b" : 2            | max-concurrent=a b:2
          limit="a:1m; b:2m;"                 | limit=a:1m;b:2m
          protect='a';"b"                     | protect=a;b
          protect=bob's,log=info,include=al's | log=info,include=al's,protect=bob's
          max-gc-overhead=10 %                | max-gc-overhead=10%
          shenandoah-idle-slack=5%            | shenandoah-idle-slack=5
          prometheus=:9464                    | prometheus=127.0.0.1:9464
          report=STDERR,limit=,protect=None   | ``
          report=off,state-dir=OFF            | report=none,state-dir=none
          prometheus=false,limit=off          | ``
          """)
  void whatPeopleTypeMeansWhatTheCleanFormMeans(String typed, String clean) {
    assertThat(Settings.parse(typed)).isEqualTo(Settings.parse(clean));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          max-dealy=5ms          | did you mean max-delay?
          delay=5ms              | did you mean max-delay?
          mode=obsrve            | did you mean observe?
          observe                | did you mean mode=observe?
          jmx                    | did you mean jmx=true
          mode=                  | it has no value
          max-delay=500          | it has no unit; write 500ms
          max-delay=5m           | unknown or ambiguous
          max-delay=0,5s         | a comma in a number is ambiguous
          max-delay=-1s          | cannot be negative
          max-delay=0ms          | above zero
          limit=100              | it has no unit; write 100MB/s
          limit=100Mbps          | unknown or ambiguous
          limit=1,000MB/s        | a comma in a number is ambiguous
          limit=100MB/min        | per second
          limit=0MB/s            | from 1B/s
          limit=batch-*          | not a number
          limit=:1m              | the name is missing
          max-concurrent=2       | it takes a name and a number
          max-concurrent=a:0     | a whole number from 1 up
          max-concurrent=a:1.5   | a whole number from 1 up
          max-concurrent=a:2MB   | a whole number from 1 up
          max-concurrent=a:two   | not a number
          max-gc-overhead=0.1    | write 0.1% or 10%
          max-gc-overhead=100%   | below 100%
          shenandoah-surcharge=0 | from 1 to 100
          prometheus=70000       | up to 65535
          report=stdout          | never writes to stdout
          protect="a             | a quote is not closed
          protect=a mode=observe | it runs into mode
          """)
  void aBadOptionIsNamedWithItsValueAndTheCause(String typed, String cause) {
    assertThatThrownBy(() -> Settings.parse(typed))
        .isInstanceOf(BadOptionException.class)
        .hasMessageContainingAll(typed, cause);
  }

  @ParameterizedTest
  @CsvSource({"dry-run", "watch", "ｏｂｓｅｒｖｅ"})
  void aValueThatResemblesNoChoiceGetsNoGuess(String typed) {
    assertThatThrownBy(() -> Settings.parse("mode=" + typed))
        .hasMessageEndingWith(typed + ": it takes pace, observe, off");
  }

  @Test
  void aListSeparatedByCommasIsToldToUseSemicolons() {
    assertThatThrownBy(() -> Settings.parse("protect=a*,b*"))
        .hasMessageContaining("separate the items of protect by ;");
    assertThatThrownBy(() -> Settings.parse("protect=a;mode=off"))
        .hasMessageContaining("it runs into mode");
  }

  @Test
  void theHighestSourceThatSetsAListWinsWhole(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("a.properties"), "protect=file\nlog=debug");
    Map<String, String> environment =
        Map.of("ALLOCPACER_CONFIG", file.toString(), "ALLOCPACER_PROTECT", "env1, env2");
    Properties properties = new Properties();
    properties.setProperty("allocpacer.protect", "property");

    Settings all = Options.read("protect=argument", properties, environment).settings();
    assertThat(all.protect()).containsExactly(new Glob("argument"));
    assertThat(all.log()).isEqualTo("debug");
    assertThat(Options.read("protect=none", properties, environment).settings().protect())
        .isEmpty();
    assertThat(Options.read("", properties, environment).settings().protect())
        .containsExactly(new Glob("property"));
    assertThat(Options.read("", new Properties(), environment).settings().protect())
        .containsExactly(new Glob("env1"), new Glob("env2"));
    assertThat(Settings.parse("config=" + file).protect()).containsExactly(new Glob("file"));
  }

  @Test
  void anUnknownVariableOnlyWarnsAndAnEmptyOneIsNotSet() {
    Options options =
        Options.read(
            "", new Properties(), Map.of("ALLOCPACER_MAX_DEALY", "1s", "ALLOCPACER_MODE", ""));
    assertThat(options.settings()).isEqualTo(Settings.defaults());
    assertThat(options.warning()).contains("ALLOCPACER_MAX_DEALY", "ALLOCPACER_MAX_DELAY");
  }

  @Test
  void theDefaultDelayFollowsThePolicyUntilItIsChosen() {
    List<String> change = List.of("policy=shenandoah");
    assertThat(Options.parse("").with(change).settings().maxDelay()).hasMillis(10);
    assertThat(Options.parse("max-delay=1s").with(change).settings().maxDelay()).hasMillis(1000);
  }

  @Test
  void onlyThePacingOptionsAndTheLogCanChangeLater() {
    assertThat(List.of(Option.values()))
        .filteredOn(Option::isSettable)
        .extracting(Option::key)
        .containsExactlyInAnyOrder(
            "mode",
            "policy",
            "shenandoah-cycle-slack",
            "shenandoah-idle-slack",
            "shenandoah-surcharge",
            "max-delay",
            "max-queue-time",
            "max-concurrent",
            "tolerance",
            "shed",
            "abort",
            "steer-gc",
            "limit",
            "protect",
            "max-gc-overhead",
            "on-spiral",
            "spiral-time",
            "log");
    assertThatThrownBy(() -> Options.parse("").with(List.of("mode=off", "jmx=true")))
        .hasMessageContainingAll("jmx", "cannot change");
  }

  @Test
  void anyTextIsEitherReadOrRefusedAsABadOption() {
    List<String> pieces =
        List.of(
            "limit",
            "max-delay",
            "report",
            "prometheus",
            "=",
            "=",
            ",",
            ";",
            ":",
            "\"",
            "'",
            " ",
            "1",
            ".",
            "ms",
            "m",
            "%",
            "[",
            "]",
            "\0",
            "/",
            "none");
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder(pieces.get(round % 4)).append('=');
      random.ints(random.nextInt(7), 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      try {
        assertThat(Settings.parse(text.toString()).maxDelay()).isPositive();
      } catch (BadOptionException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 19_999);
  }
}
