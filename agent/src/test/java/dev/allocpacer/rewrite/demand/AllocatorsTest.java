package dev.allocpacer.rewrite.demand;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.bytecode.ClassFiles;
import dev.allocpacer.rewrite.bytecode.MethodName;
import dev.allocpacer.rewrite.loading.ClassFilter;
import dev.allocpacer.rewrite.loading.LoadedClasses;
import dev.allocpacer.rewrite.loading.Selection;
import dev.allocpacer.rewrite.loading.Transformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AllocatorsTest {
  static final class Hog {
    static Object allocate() {
      return new byte[1000];
    }
  }

  private final Selection selection = new Selection(new ClassFilter(List.of(), List.of()), "");

  @Test
  void aClassWhoseRewritingWasInterruptedIsOfferedAgain() {
    Allocators allocators = new Allocators(onlyHogIsLoaded(), selection, true);
    Set<MethodName> sampled = Set.of(new MethodName(Hog.class.getName(), "allocate"));
    assertThat(allocators.in(sampled)).containsExactly(Hog.class);
    assertThat(selection.choose(LoadedClasses.internalName(Hog.class))).isTrue();

    assertThat(allocators.in(sampled)).containsExactly(Hog.class);
    allocators.noteHooked();
    assertThat(allocators.in(sampled)).isEmpty();
  }

  private LoadedClasses onlyHogIsLoaded() {
    Instrumentation jvm =
        (Instrumentation)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Instrumentation.class},
                (proxy, method, arguments) ->
                    method.getName().equals("getAllLoadedClasses")
                        ? new Class<?>[] {Hog.class}
                        : Boolean.TRUE);
    Log log = new Log(Log.Level.OFF, line -> {});
    Transformer transformer =
        new Transformer(
            null, selection, ClassFiles.REWRITER, ClassFiles.REWRITER, log, nanos -> {});
    return new LoadedClasses(jvm, selection, transformer);
  }
}
