package dev.allocpacer;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayeringTest {
  /** A package may use those of earlier rows. Within a row there must be no cycle. */
  private static final List<List<String>> ROWS =
      List.of(
          List.of("entry", "hook"),
          List.of("config", "log", "stats", "snapshot", "threads", "frameworks"),
          List.of("timing", "diagnosis"),
          List.of("rewrite", "gc", "budget"),
          List.of("forecast", "advice", "leak"),
          List.of("rate"),
          List.of("pacing.signal"),
          List.of("pacing.account", "pacing.safety", "pacing.history"),
          List.of("pacing.queue"),
          List.of("pacing.task"),
          List.of("pacing.direct", "pacing.thread"),
          List.of("pacing.waiting"),
          List.of("pacing.admission", "pacing.refill", "pacing.upkeep"),
          List.of("pacing.control"),
          List.of("pacing"),
          List.of("report", "metrics", "state"),
          List.of("watch"),
          List.of("agent", "cli"));

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.allocpacer");

  @Test
  void noPackageUsesALaterRow() {
    for (int row = 0; row < ROWS.size() - 1; row++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(ROWS.subList(row, row + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ROWS.subList(row + 1, ROWS.size())))
          .allowEmptyShould(true)
          .check(CODE);
    }
  }

  @Test
  void packagesFormNoCycle() {
    SlicesRuleDefinition.slices()
        .matching("dev.allocpacer.(**)")
        .should()
        .beFreeOfCycles()
        .check(CODE);
  }

  @Test
  void everyPackageHasARow() {
    assertThat(CODE.getPackage("dev.allocpacer").getSubpackages())
        .extracting(found -> found.getRelativeName())
        .isSubsetOf(ROWS.stream().flatMap(List::stream).toList());
  }

  @Test
  void everyPartOfPacingHasARow() {
    assertThat(CODE.getPackage("dev.allocpacer.pacing").getSubpackages())
        .extracting(found -> "pacing." + found.getRelativeName())
        .isSubsetOf(ROWS.stream().flatMap(List::stream).toList());
  }

  @Test
  void thePartsOfPacingKeepTheirFieldsToThemselves() {
    fields()
        .that()
        .areDeclaredInClassesThat()
        .resideInAPackage("..pacing.*")
        .and()
        .areNotStatic()
        .and()
        .areDeclaredInClassesThat()
        .areTopLevelClasses()
        .should()
        .bePrivate()
        .check(CODE);
  }

  @Test
  void whatTheApplicationSeesDependsOnTheJdkAlone() {
    for (String visible : List.of("dev.allocpacer.entry", "dev.allocpacer.hook..")) {
      classes()
          .that()
          .resideInAPackage(visible)
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage(visible, "java..", "org.jspecify..")
          .check(CODE);
    }
  }

  @Test
  void nothingUsesTheEntryClassesWhichLiveInAnotherLoader() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.allocpacer.entry")
        .should()
        .dependOnClassesThat(resideInAPackage("dev.allocpacer.entry"))
        .check(CODE);
  }

  /** The JIT's type profiles are shared, so our streams would slow the application's. */
  @Test
  void whatRecursInAHealthyJvmUsesNoStream() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..budget", "..forecast", "..rate", "..pacing..", "..timing", "..diagnosis")
        .and()
        // These walk stacks, which only an armed JVM does.
        .haveNameNotMatching(".*\\.(SiteSampler|StackProbe)")
        .or()
        .haveNameMatching(".*\\.(Bean\\w+|\\w+(Sensor|Adapter)|Wiring|DiskFaults|RecordWriter)")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.util.stream")
        .check(CODE);
  }

  private static String[] packages(List<List<String>> rows) {
    Stream<String> names = rows.stream().flatMap(List::stream);
    return names
        .map(name -> "dev.allocpacer." + name + (name.equals("pacing") ? "" : ".."))
        .toArray(String[]::new);
  }
}
