package dev.allocpacer.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

class MethodScanTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theScanMissesNoMethodInWhichDecodingFindsASite(boolean jdkHasHooks) throws IOException {
    List<String> missed = new ArrayList<>();
    int withSites = 0;
    try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/java/util")))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        byte[] bytes = Files.readAllBytes(file);
        ClassReader reader = new ClassReader(bytes);
        MethodScan.Code[] scanned =
            new MethodScan(bytes, reader, RecordingHook.NAME, jdkHasHooks).methods();
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (int i = 0; i < scanned.length; i++) {
          if (scanned[i] != null && hasSite(type.methods.get(i), jdkHasHooks)) {
            withSites++;
            if (!scanned[i].mayAllocate()) {
              missed.add(type.name + "." + type.methods.get(i).name);
            }
          }
        }
      }
    }
    assertThat(withSites).isGreaterThan(1000);
    assertThat(missed).isEmpty();
  }

  private static boolean hasSite(MethodNode method, boolean jdkHasHooks) {
    MethodNode out = new MethodNode();
    HookCalls calls = new HookCalls(out, RecordingHook.NAME, method.maxLocals);
    method.accept(new SiteVisitor(out, calls, jdkHasHooks));
    return calls.count() > 0;
  }
}
