package dev.allocpacer.rewrite.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Glob;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.bytecode.ClassFiles;
import dev.allocpacer.snapshot.Rewriting;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformerTest {
  private static final String NAME = "dev/allocpacer/rewrite/bytecode/Sites";
  private static final byte[] SITES = ClassFiles.read(NAME);
  private static final ClassLoader APPLICATION = ClassLoader.getSystemClassLoader();

  private final ClassLoader own = new ClassLoader() {};
  private final List<String> lines = new ArrayList<>();
  private final Transformer transformer =
      new Transformer(
          own,
          new Selection(new ClassFilter(List.of(new Glob("*")), List.of()), ""),
          ClassFiles.REWRITER,
          ClassFiles.REWRITER,
          new Log(Log.Level.WARN, lines::add),
          nanos -> {});

  private byte[] load(ClassLoader loader, String name, byte[] bytes) {
    return transformer.transform(loader, name, false, null, bytes);
  }

  @Test
  void theAgentsOwnClassesAreLeftAlone() {
    assertThat(load(own, NAME, SITES)).isNull();
    assertThat(load(APPLICATION, NAME, SITES)).isNotNull();
  }

  @Test
  void bootClassesPassUntilTheRewriterIsReady() {
    assertThat(load(null, NAME, SITES)).isNull();
    transformer.takeBootClasses();
    assertThat(load(null, NAME, SITES)).isNotNull();
  }

  @Test
  void aClassDefinedWithoutANameIsHooked() {
    assertThat(load(APPLICATION, null, SITES)).isNotNull();
    assertThat(transformer.mayHaveChanged(NAME)).isTrue();
  }

  @Test
  void anotherAgentsRetransformationIsHookedButNotCountedAgain() {
    byte[] first = load(APPLICATION, NAME, SITES);
    int hooks = ClassFiles.hooksIn(first).values().stream().mapToInt(List::size).sum();
    assertThat(transformer.transform(APPLICATION, NAME, true, null, SITES)).isEqualTo(first);
    assertThat(transformer.counts()).isEqualTo(new Rewriting(1, hooks, 0, 0));
  }

  @Test
  void classesThatCannotBeReadAreLeftAloneWithOneWarning() {
    byte[] future = SITES.clone();
    future[7] = 120;
    assertThat(load(APPLICATION, NAME, future)).isNull();
    assertThat(load(APPLICATION, NAME, new byte[] {1, 2, 3})).isNull();
    assertThat(transformer.counts().failedClasses()).isEqualTo(2);
    assertThat(lines).singleElement().asString().contains("bytecode.Sites", "version 120");
  }

  @ParameterizedTest
  @CsvSource({
    "*, none, com/shop/Cart, true",
    "com.shop.*, none, com/shop/web/Cart$1, true",
    "com.shop.*, none, java/util/ArrayList, false",
    "com.shop.*, *.Cart, com/shop/Cart, false",
    "java.*, none, java/lang/ThreadLocal, false",
    "java.*, none, java/lang/invoke/MethodHandles, false",
  })
  void excludeBeatsIncludeAndNeitherReachesTheUnsafeClasses(
      String include, String exclude, String name, boolean hooked) {
    ClassFilter filter = new ClassFilter(List.of(new Glob(include)), List.of(new Glob(exclude)));
    assertThat(filter.hooksSitesOf(name)).isEqualTo(hooked);
  }
}
