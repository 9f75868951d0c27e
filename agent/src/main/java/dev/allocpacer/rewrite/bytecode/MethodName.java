package dev.allocpacer.rewrite.bytecode;

/**
 * All the methods of one name in the classes of one name, which is as much as a stack trace tells.
 *
 * @param type a dotted name
 */
public record MethodName(String type, String method) {
  // The generated equals and hashCode take tens of milliseconds to link, just when time is short.
  @Override
  public boolean equals(Object other) {
    return other instanceof MethodName name && type.equals(name.type) && method.equals(name.method);
  }

  @Override
  public int hashCode() {
    return 31 * type.hashCode() + method.hashCode();
  }
}
