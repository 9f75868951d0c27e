package dev.allocpacer.rewrite.bytecode;

import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * What a class file says about its methods of one name.
 *
 * @param allocates whether any would get a hook
 */
public record MethodScan(boolean allocates, Set<MethodName> callees) {
  public static MethodScan of(byte[] classFile, String name, boolean jdkHasHooks) {
    ClassFile file = new ClassFile(classFile, "", jdkHasHooks);
    SiteFinder finder =
        new SiteFinder(file, new Edits(), new AddedConstants("", file.reader.getItemCount()));
    boolean allocates = false;
    Set<MethodName> callees = new LinkedHashSet<>();
    int method = file.methods + 2;
    for (int left = file.u2(file.methods); left > 0; left--) {
      int code = file.text(method + 2).equals(name) ? file.attribute(method + 6, "Code") : 0;
      if (code > 0) {
        allocates |= !name.equals("<clinit>") && finder.find(code, true, null);
        addCallees(file, code + 14, file.reader.readInt(code + 10), callees);
      }
      method = file.skipMember(method);
    }
    return new MethodScan(allocates, callees);
  }

  private static void addCallees(ClassFile file, int code, int length, Set<MethodName> callees) {
    for (int at = 0; at < length; at = Instructions.next(file.reader, code, at)) {
      int opcode = file.reader.readByte(code + at);
      if (opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE) {
        int constant = file.u2(code + at + 1);
        int nameAndType = file.reader.getItem(file.u2(file.reader.getItem(constant) + 2));
        callees.add(
            new MethodName(file.ownerOf(constant).replace('/', '.'), file.text(nameAndType)));
      }
    }
  }
}
