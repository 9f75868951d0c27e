package dev.allocpacer.rewrite.bytecode;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * A loaded class's {@code MethodParameters} attributes. Java 17 leaves them out of the class file
 * that it hands to a transformer, so they are read by reflection first and put back.
 */
public final class ParameterNames {
  public static final ParameterNames NONE = new ParameterNames(Map.of());

  private static final String ATTRIBUTE = "MethodParameters";
  private static final boolean JVM_DROPS_THEM = Runtime.version().feature() < 21;

  /** By a method's name and descriptor. */
  private final Map<String, Parameter[]> methods;

  private ParameterNames(Map<String, Parameter[]> methods) {
    this.methods = methods;
  }

  /** Of the JDK's own classes, only records have any. */
  public static boolean mayBeLost(Class<?> type) {
    return JVM_DROPS_THEM
        && (type.getClassLoader() != null || !type.getModule().isNamed() || type.isRecord());
  }

  /** Loads the types in the class's signatures, and throws a LinkageError if one is missing. */
  public static ParameterNames of(Class<?> type) {
    Map<String, Parameter[]> methods = new HashMap<>();
    for (Method method : type.getDeclaredMethods()) {
      if (hasAttribute(method)) {
        methods.put(
            method.getName().concat(Type.getMethodDescriptor(method)), method.getParameters());
      }
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (hasAttribute(constructor)) {
        methods.put(
            "<init>".concat(Type.getConstructorDescriptor(constructor)),
            constructor.getParameters());
      }
    }
    return new ParameterNames(methods);
  }

  private static boolean hasAttribute(Executable method) {
    for (Parameter parameter : method.getParameters()) {
      if (parameter.isNamePresent() || parameter.getModifiers() != 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns the class file with the attributes that it lacks, or null if it lacks none. */
  public byte @Nullable [] restoreIn(byte[] classFile) {
    if (methods.isEmpty()) {
      return null;
    }
    ClassFile file = new ClassFile(classFile, "", true);
    AddedConstants constants = new AddedConstants("", file.reader.getItemCount());
    int attributeName = constants.text(ATTRIBUTE);
    Bytes body = new Bytes(classFile.length);
    int copied = file.reader.header;
    int method = file.methods + 2;
    for (int left = file.u2(file.methods); left > 0; left--) {
      Parameter[] parameters = methods.get(file.text(method + 2).concat(file.text(method + 4)));
      if (parameters != null && file.attribute(method + 6, ATTRIBUTE) == 0) {
        body.copy(classFile, copied, method + 6);
        body.u2(file.u2(method + 6) + 1);
        body.u2(attributeName);
        write(parameters, constants, body);
        copied = method + 8;
      }
      method = file.skipMember(method);
    }
    return body.size() == 0 ? null : ClassRewriter.assemble(file, constants, body, copied);
  }

  /** Writes the attribute from its length on (JVM specification, 4.7.24). */
  private static void write(Parameter[] parameters, AddedConstants constants, Bytes out) {
    out.u2(0);
    out.u2(1 + 4 * parameters.length);
    out.u1(parameters.length);
    for (Parameter parameter : parameters) {
      out.u2(parameter.isNamePresent() ? constants.text(parameter.getName()) : 0);
      out.u2(parameter.getModifiers());
    }
  }
}
