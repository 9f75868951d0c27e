package dev.allocpacer.rewrite.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFinderTest {
  private static final byte[] ORIGINAL = ClassFiles.read(Sites.class.getName());
  private static final byte[] REWRITTEN = ClassFiles.REWRITER.rewrite(ORIGINAL, true).bytes();

  @ParameterizedTest
  @CsvSource({
    "oneObject, object",
    "threeObjectsInARun, bytes 96",
    "branchInsideNew, object; object",
    "newInsideSuper, object; object",
    "branchNotTaken, ''",
    "loopAfterNew, object",
    "onlyRead, ''",
    "readThenKept, object",
    "keptInTheNextRound, object; object",
    "hashed, object",
    "thrown, ''",
    "primitiveArrays, 100 x 1; 200 x 2; 100 x 4; 100 x 8",
    "smallConstantArray, bytes 116",
    "referenceArray, 100 x ref",
    "varargs, object",
    "smallConstantOnOneBranch, 100 x 1",
    // 3 * 7 * (16 + 100 * 8), and 3 * (16 + 100 * 6)
    "matrix, bytes 17136",
    "partialMatrix, bytes 1848",
    "arrayClone, 70 x 4",
    "objectClone, object; object; object",
    "typedCopy, 100 x ref",
    "typedRange, 5 x ref",
    "reflectiveArray, 100 x ref",
    "reflectiveObject, object",
    "builder, object",
    "capturingLambda, object",
    "constantLambda, ''",
  })
  void eachShapeReachesTheHookAsOftenAsItShould(String method, String calls) throws Exception {
    List<String> made = ClassFiles.callsOf(ClassFiles.load(REWRITTEN), method);
    assertThat(String.join("; ", made)).isEqualTo(calls);
  }

  @ParameterizedTest
  @CsvSource({"boxing, object", "concatenation, unsized", "primitiveCopy, unsized"})
  void callsIntoTheJdkAreHookedOnlyWhenTheJdkIsNot(String method, String call) throws Exception {
    byte[] alone = new ClassRewriter(RecordingHook.NAME, false).rewrite(ORIGINAL, true).bytes();
    assertThat(ClassFiles.callsOf(ClassFiles.load(alone), method)).containsExactly(call);
    assertThat(ClassFiles.callsOf(ClassFiles.load(REWRITTEN), method)).isEmpty();
  }

  @Test
  void aClassInitialiserGetsNoHook() {
    assertThat(ClassFiles.hooksIn(REWRITTEN)).containsKey("<init>").doesNotContainKey("<clinit>");
  }
}
