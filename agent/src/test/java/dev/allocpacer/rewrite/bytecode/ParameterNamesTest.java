package dev.allocpacer.rewrite.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Parameter;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class ParameterNamesTest {
  private static final String NAME = "gr\u00f6\u00dfe\u540d\ud801\udc00";

  private static byte[] build(boolean withNames) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Built", null, "java/lang/Object", null);
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_NATIVE;
    writer.visitMethod(access, "m", "(I)V", null, null);
    MethodVisitor method = writer.visitMethod(access, "m", "(JI)V", null, null);
    if (withNames) {
      method.visitParameter(NAME, Opcodes.ACC_FINAL);
      method.visitParameter(null, Opcodes.ACC_MANDATED);
    }
    return writer.toByteArray();
  }

  private final ParameterNames names = ParameterNames.of(ClassFiles.load(build(true)));

  @Test
  void namesAndFlagsGoBackToTheMethodThatHadThem() throws NoSuchMethodException {
    Class<?> restored = ClassFiles.load(names.restoreIn(build(false)));
    Parameter[] parameters = restored.getMethod("m", long.class, int.class).getParameters();
    assertThat(parameters).extracting(Parameter::getName).containsExactly(NAME, "arg1");
    assertThat(parameters)
        .extracting(Parameter::getModifiers)
        .containsExactly(Opcodes.ACC_FINAL, Opcodes.ACC_MANDATED);
    assertThat(restored.getMethod("m", int.class).getParameters()[0].isNamePresent()).isFalse();
  }

  @Test
  void aClassFileThatHasThemIsLeftAlone() {
    assertThat(names.restoreIn(build(true))).isNull();
  }
}
