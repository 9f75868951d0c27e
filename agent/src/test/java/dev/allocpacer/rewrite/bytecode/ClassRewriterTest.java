package dev.allocpacer.rewrite.bytecode;

import static dev.allocpacer.rewrite.bytecode.ClassFiles.REWRITER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allocpacer.rewrite.bytecode.ClassRewriter.Result;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class ClassRewriterTest {
  private static final byte[] SITES = ClassFiles.read(Sites.class.getName());

  /** Five bytes of code for each array, and eight with its hook. */
  private static Consumer<MethodVisitor> arrays(int count) {
    return code -> {
      for (int i = 0; i < count; i++) {
        // A length that the rewriter does not take for a constant, in two bytes of code.
        code.visitInsn(Opcodes.ICONST_3);
        code.visitInsn(Opcodes.I2B);
        code.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_BYTE);
        code.visitInsn(Opcodes.POP);
      }
    };
  }

  @ParameterizedTest
  @CsvSource({
    // Stays below 8,000 bytes; crosses it; is above it anyway; would cross 64 KB.
    "999, 999, 0",
    "1000, 0, 1",
    "1600, 1600, 0",
    "9000, 0, 1",
  })
  void aMethodThatHooksWouldMakeTooLargeIsLeftAndItsSiblingIsHooked(
      int sites, int hooked, int skipped) throws Exception {
    Result result =
        REWRITER.rewrite(
            ClassFiles.build(Opcodes.V17, Map.of("big", arrays(sites), "small", arrays(1))), true);
    Class<?> type = ClassFiles.load(result.bytes());
    assertThat(ClassFiles.callsOf(type, "big")).hasSize(hooked);
    assertThat(ClassFiles.callsOf(type, "small")).hasSize(1);
    assertThat(result.sites()).isEqualTo(hooked + 1);
    assertThat(result.skippedMethods()).isEqualTo(skipped);
  }

  @Test
  void aMethodWhoseJumpWouldNoLongerReachIsLeft() {
    Consumer<MethodVisitor> body =
        code -> {
          Label end = new Label();
          code.visitInsn(Opcodes.ICONST_1);
          code.visitJumpInsn(Opcodes.IFEQ, end);
          arrays(5000).accept(code);
          code.visitLabel(end);
          code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        };
    Result result = REWRITER.rewrite(ClassFiles.build(Opcodes.V17, Map.of("far", body)), true);
    assertThat(result).isEqualTo(new Result(null, 0, 1));
  }

  @Test
  void longJumpsAndWideLocalsAreMoved() throws Exception {
    Consumer<MethodVisitor> body =
        code -> {
          Label start = new Label();
          Label end = new Label();
          code.visitJumpInsn(Opcodes.GOTO, end);
          code.visitLabel(start);
          arrays(7000).accept(code);
          code.visitInsn(Opcodes.RETURN);
          code.visitLabel(end);
          code.visitInsn(Opcodes.ICONST_1);
          code.visitVarInsn(Opcodes.ISTORE, 300);
          code.visitIincInsn(300, 1);
          code.visitVarInsn(Opcodes.ILOAD, 300);
          code.visitInsn(Opcodes.ICONST_3);
          code.visitMultiANewArrayInsn("[[B", 2);
          code.visitJumpInsn(Opcodes.GOTO, start);
        };
    Result result = REWRITER.rewrite(ClassFiles.build(Opcodes.V1_5, Map.of("far", body)), true);
    assertThat(ClassFiles.callsOf(ClassFiles.load(result.bytes()), "far"))
        .startsWith("bytes " + 2 * (16 + 3))
        .hasSize(7001);
  }

  @Test
  void aSubroutineInAnOldClassFileIsHooked() throws Exception {
    Consumer<MethodVisitor> body =
        code -> {
          Label subroutine = new Label();
          Label end = new Label();
          code.visitJumpInsn(Opcodes.JSR, subroutine);
          code.visitJumpInsn(Opcodes.GOTO, end);
          code.visitLabel(subroutine);
          code.visitVarInsn(Opcodes.ASTORE, 0);
          code.visitTypeInsn(Opcodes.NEW, "java/lang/Object");
          code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
          code.visitVarInsn(Opcodes.RET, 0);
          code.visitLabel(end);
        };
    Result result = REWRITER.rewrite(ClassFiles.build(Opcodes.V1_2, Map.of("old", body)), true);
    assertThat(ClassFiles.callsOf(ClassFiles.load(result.bytes()), "old"))
        .containsExactly("object");
  }

  @Test
  void aClassThatArrivesWithoutFramesGetsTheSameHooks() {
    ClassWriter frameless = new ClassWriter(0);
    new ClassReader(SITES).accept(frameless, ClassReader.SKIP_FRAMES);
    assertThat(ClassFiles.hooksIn(REWRITER.rewrite(frameless.toByteArray(), true).bytes()))
        .isEqualTo(ClassFiles.hooksIn(REWRITER.rewrite(SITES, true).bytes()));
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 246})
  void aKindOfFrameThatALaterJavaDefinesIsRefused(int tag) {
    Consumer<MethodVisitor> body =
        code -> {
          arrays(1).accept(code);
          Label end = new Label();
          code.visitJumpInsn(Opcodes.GOTO, end);
          code.visitLabel(end);
          code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        };
    byte[] classFile = ClassFiles.build(Opcodes.V17, Map.of("framed", body));
    // The frame's one byte is followed only by the class's count of attributes.
    classFile[classFile.length - 3] = (byte) tag;
    assertThatThrownBy(() -> REWRITER.rewrite(classFile, true)).hasMessageContaining("frame");
  }

  @Test
  void rewritingTwiceAddsNothing() {
    assertThat(REWRITER.rewrite(REWRITER.rewrite(SITES, true).bytes(), true).bytes()).isNull();
  }

  @Test
  void noMemberIsAdded() {
    Class<?> rewritten = ClassFiles.load(REWRITER.rewrite(SITES, true).bytes());
    assertThat(rewritten.getDeclaredMethods()).hasSameSizeAs(Sites.class.getDeclaredMethods());
    assertThat(rewritten.getDeclaredFields()).hasSameSizeAs(Sites.class.getDeclaredFields());
  }

  @Test
  void aClassWithoutSitesIsUnchanged() {
    assertThat(REWRITER.rewrite(ClassFiles.read("java.lang.Number"), true).bytes()).isNull();
    assertThat(REWRITER.rewrite(SITES, false).bytes()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "java.util.concurrent.locks.AbstractOwnableSynchronizer, setExclusiveOwnerThread, locking",
    "java.util.concurrent.locks.ReentrantReadWriteLock$Sync, tryAcquireShared tryReadLock, locking",
    "java.nio.Bits, reserveMemory, reserveDirect directRefused",
    "io.micrometer.core.instrument.MeterRegistry,"
        + " <init> forEachMeter getMeters getOrCreateMeter, meterRegistry",
    "io.micrometer.prometheusmetrics.PrometheusMeterRegistry, scrape, meterRegistry",
  })
  void adviceGoesInEvenWhereSitesDoNot(String type, String methods, String hook) {
    Map<String, List<String>> hooks =
        ClassFiles.hooksIn(REWRITER.rewrite(ClassFiles.read(type), false).bytes());
    assertThat(hooks).containsOnlyKeys(methods.split(" "));
    assertThat(hooks.values()).allSatisfy(calls -> assertThat(calls).containsOnly(hook.split(" ")));
  }

  @Test
  void anExecutorAnnouncesItsNextTask() {
    byte[] executor = ClassFiles.read("java.util.concurrent.ThreadPoolExecutor");
    assertThat(ClassFiles.hooksIn(REWRITER.rewrite(executor, false).bytes()).get("getTask"))
        .startsWith("jobEnds", "jobBegins");
  }

  @Test
  void aThreadsEndIsHooked() {
    assertThat(
            ClassFiles.hooksIn(
                REWRITER.rewrite(ClassFiles.read("java.lang.Thread"), false).bytes()))
        .containsEntry("exit", List.of("threadExit"));
  }

  @Test
  void boxingIsHookedWhereTheBoxIsMade() {
    Map<String, List<String>> hooks =
        ClassFiles.hooksIn(REWRITER.rewrite(ClassFiles.read("java.lang.Long"), true).bytes());
    assertThat(hooks.get("valueOf")).containsExactly("object");
  }
}
