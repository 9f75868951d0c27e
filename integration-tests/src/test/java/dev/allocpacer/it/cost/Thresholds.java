package dev.allocpacer.it.cost;

import dev.allocpacer.rewrite.bytecode.ClassRewriter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Prints a table row for java.base and each jar: how many methods hooks push over each limit. */
final class Thresholds {
  /** HotSpot's MaxInlineSize, FreqInlineSize and HugeMethodLimit. */
  private static final int[] LIMITS = {35, 325, 8000};

  public static void main(String[] jars) throws IOException {
    printRow("java.base " + Runtime.version().feature(), Path.of(URI.create("jrt:/java.base")));
    for (String jar : jars) {
      try (FileSystem files = FileSystems.newFileSystem(Path.of(jar))) {
        printRow(Path.of(jar).getFileName().toString(), files.getPath("/"));
      }
    }
  }

  private static void printRow(String name, Path root) throws IOException {
    ClassRewriter rewriter = new ClassRewriter("Hook", true);
    int methods = 0;
    int hooked = 0;
    int skipped = 0;
    int[] over = new int[LIMITS.length];
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        byte[] original = Files.readAllBytes(file);
        ClassRewriter.Result result = rewriter.rewrite(original, true);
        List<Integer> before = codeSizes(original);
        List<Integer> after = result.bytes() == null ? before : codeSizes(result.bytes());
        methods += before.size();
        skipped += result.skippedMethods();
        for (int i = 0; i < before.size(); i++) {
          hooked += after.get(i) > before.get(i) ? 1 : 0;
          for (int j = 0; j < LIMITS.length; j++) {
            over[j] += before.get(i) <= LIMITS[j] && after.get(i) > LIMITS[j] ? 1 : 0;
          }
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %,d | %,d | %,d | %d | %d |%n",
        name,
        methods,
        hooked,
        over[0],
        over[1],
        over[2],
        skipped);
  }

  private static List<Integer> codeSizes(byte[] classFile) {
    List<Integer> sizes = new ArrayList<>();
    ClassReader reader = new ClassReader(classFile);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, new ClassWriter(reader, 0)) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor writer =
                super.visitMethod(access, name, descriptor, signature, exceptions);
            return new MethodVisitor(Opcodes.ASM9, writer) {
              @Override
              public void visitMaxs(int maxStack, int maxLocals) {
                Label end = new Label();
                visitLabel(end);
                sizes.add(end.getOffset());
              }
            };
          }
        },
        ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return sizes;
  }
}
