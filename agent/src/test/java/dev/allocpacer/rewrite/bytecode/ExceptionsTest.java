package dev.allocpacer.rewrite.bytecode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExceptionsTest {
  private static final Class<?> REWRITTEN =
      ClassFiles.load(
          ClassFiles.REWRITER.rewrite(ClassFiles.read(Failures.class.getName()), true).bytes());

  static Stream<String> failures() {
    return Arrays.stream(Failures.class.getMethods())
        .filter(method -> method.getDeclaringClass() == Failures.class)
        .map(Method::getName);
  }

  @ParameterizedTest
  @MethodSource("failures")
  void hooksChangeNeitherAnExceptionNorItsMessageNorItsLine(String method) {
    assertThat(thrownBy(REWRITTEN, method)).isEqualTo(thrownBy(Failures.class, method));
  }

  private static String thrownBy(Class<?> type, String method) {
    Throwable thrown = catchThrowable(() -> type.getMethod(method).invoke(null)).getCause();
    StackTraceElement frame =
        Arrays.stream(thrown.getStackTrace())
            .filter(candidate -> candidate.getMethodName().equals(method))
            .findFirst()
            .orElseThrow();
    return thrown + " in line " + frame.getLineNumber();
  }
}
