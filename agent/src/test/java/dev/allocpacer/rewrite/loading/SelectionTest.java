package dev.allocpacer.rewrite.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Glob;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  private static final ClassLoader APPLICATION = ClassLoader.getSystemClassLoader();

  private final Selection selection =
      new Selection(new ClassFilter(List.of(), List.of()), "com/shop/Main");

  @ParameterizedTest
  @CsvSource({
    "com/shop/web/Cart, file:/app/shop.jar, true",
    "com/shopping/Cart, file:/app/shop.jar, false",
    "org/other/Cart, file:/app/classes/, true",
    "org/other/Cart, jar:file:/app/shop.jar!/BOOT-INF/classes!/, true",
    "org/other/Cart, jar:file:/app/shop.jar!/BOOT-INF/lib/other.jar!/, false",
    "com/sun/tools/javac/Main, jrt:/jdk.compiler, false",
  })
  void onceTheEarlyClassesAreOverOnlyTheApplicationsOwnAreChosen(
      String name, String location, boolean chosen) throws IOException {
    selection.skipEarlyClasses();
    CodeSource source = new CodeSource(URI.create(location).toURL(), (CodeSigner[]) null);
    assertThat(selection.chooseAtLoad(APPLICATION, name, new ProtectionDomain(source, null)))
        .isEqualTo(chosen);
    assertThat(selection.isChosen(name)).isEqualTo(chosen);
  }

  @Test
  void soManyClassesAreChosenAheadOfNeedAndNoMore() {
    assertThat(chosenOf(selection, "org/library/C")).isEqualTo(100);
    assertThat(chosenOf(selection, "com/shop/C")).isEqualTo(1000);
  }

  @Test
  void allThatTheUserIncludesIsChosen() {
    ClassFilter filter = new ClassFilter(List.of(new Glob("org.library.*")), List.of());
    Selection narrow = new Selection(filter, "com/shop/Main");
    assertThat(chosenOf(narrow, "org/library/C")).isEqualTo(1500);
    assertThat(chosenOf(narrow, "com/shop/C")).isZero();
  }

  private static long chosenOf(Selection selection, String prefix) {
    return IntStream.range(0, 1500)
        .filter(i -> selection.chooseAtLoad(APPLICATION, prefix + i, null))
        .count();
  }

  @Test
  void ofTheJdkOnlyTheCoreIsChosenUntilAClassIsNeeded() {
    assertThat(selection.chooseAtLoad(null, "java/util/ArrayList", null)).isTrue();
    assertThat(selection.chooseAtLoad(null, "java/util/TreeMap", null)).isFalse();
    assertThat(selection.choose("java/util/TreeMap")).isTrue();
    assertThat(selection.chooseAtLoad(null, "java/util/TreeMap", null)).isTrue();
    assertThat(selection.choose("java/lang/ThreadLocal")).isFalse();
  }

  @Test
  void theMainClassIsInTheCommandOrInTheManifest(@TempDir Path folder) throws IOException {
    assertThat(MainClass.of("com.shop.Main a/b", "lib")).isEqualTo("com/shop/Main");
    assertThat(MainClass.of("shop/com.shop.Main", "")).isEqualTo("com/shop/Main");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "com.shop.Main");
    Path jar = folder.resolve("the shop.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    assertThat(MainClass.of(jar + " --port 80", jar.toString())).isEqualTo("com/shop/Main");
    assertThat(MainClass.of("gone.jar", "gone.jar")).isEmpty();
  }
}
