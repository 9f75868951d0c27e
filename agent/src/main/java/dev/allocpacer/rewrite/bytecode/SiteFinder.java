package dev.allocpacer.rewrite.bytecode;

import dev.allocpacer.frameworks.Event;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Walks a method's code once and decides where its hooks go. An array is announced with its length
 * before it is allocated. The small allocations of a straight run of code share one hook after the
 * last of them, and get none if the run ends in a throw.
 *
 * <p>An object's hook follows its constructor. So it never parts a {@code new} from the offset by
 * which frames name it, and the JIT can still merge the allocation with the constructor's stores.
 */
final class SiteFinder {
  /** By the operand of {@code newarray}, which starts at 4. */
  private static final String PRIMITIVE_TYPES = "    ZCFDBSIJ";

  private final ClassFile file;
  private final Edits edits;
  private final HookCalls calls;

  // The method in hand.
  private int code;
  private int codeLength;
  private int maxLocals;
  private boolean sites;
  private @Nullable Event advice;
  private boolean hookedAlready;

  /** Estimated bytes of the small allocations in this run, and where the last of them ends. */
  private int runBytes;

  private int runEnd;

  /** A constructor call without an open {@code new} is {@code super(...)} or {@code this(...)}. */
  private int openNews;

  private boolean sawBuilder;

  /** Where the arms of the latest conditional expression meet. */
  private int join;

  SiteFinder(ClassFile file, Edits edits, AddedConstants constants) {
    this.file = file;
    this.edits = edits;
    calls = new HookCalls(edits, constants);
  }

  /** Fills the edits for the Code attribute at this offset, and returns whether there are any. */
  boolean find(int attribute, boolean withSites, @Nullable Event withAdvice) {
    code = attribute + 14;
    maxLocals = file.u2(attribute + 8);
    sites = withSites;
    advice = withAdvice;
    hookedAlready = false;
    runBytes = 0;
    openNews = 0;
    sawBuilder = false;
    join = -1;
    edits.clear();
    if (withAdvice != null) {
      Advice.atEntry(withAdvice, edits, calls);
    }
    byte[] bytes = file.bytes;
    codeLength = file.reader.readInt(attribute + 10);
    int previous = Opcodes.NOP;
    for (int position = 0; position < codeLength; ) {
      int opcode = bytes[code + position] & 0xff;
      int plain = Instructions.PLAIN_LENGTHS[opcode];
      int next = plain > 0 ? position + plain : Instructions.next(file.reader, code, position);
      if (plain == 0) {
        visit(opcode, position, next, previous);
      }
      position = next;
      previous = opcode;
    }
    return edits.count() > 0 && !hookedAlready;
  }

  private void visit(int opcode, int position, int next, int previous) {
    int operand = code + position + 1;
    switch (opcode) {
      case Opcodes.INVOKEVIRTUAL,
          Opcodes.INVOKESPECIAL,
          Opcodes.INVOKESTATIC,
          Opcodes.INVOKEINTERFACE,
          Opcodes.INVOKEDYNAMIC -> {
        int constant = file.u2(operand);
        Call call = file.call(constant, opcode == Opcodes.INVOKEDYNAMIC);
        if (call != Call.PLAIN) {
          site(call, opcode, constant, position, next);
        }
      }
      case Opcodes.NEW -> openNews++;
      case Opcodes.NEWARRAY ->
          array(PRIMITIVE_TYPES.charAt(file.bytes[operand]), position, next, previous);
      case Opcodes.ANEWARRAY -> array('L', position, next, previous);
      case Opcodes.MULTIANEWARRAY -> {
        int dimensions = file.bytes[operand + 2] & 0xff;
        if (sites) {
          edits.beforeInstructionAt(position);
          calls.multiArray(file.className(operand).charAt(dimensions), dimensions, maxLocals);
        }
      }
      case Instructions.WIDE -> {}
      case Opcodes.ATHROW -> {
        runBytes = 0;
        Advice.atThrow(advice, position, edits, calls);
      }
      default -> leaveRun(opcode, position);
    }
  }

  private void leaveRun(int opcode, int position) {
    if (runBytes > 0 && sites) {
      edits.afterInstructionEndingAt(runEnd);
      calls.estimate(runBytes);
    }
    runBytes = 0;
    if (Instructions.isReturn(opcode)) {
      if (advice != null) {
        Advice.atReturn(advice, position, edits, calls);
      }
    } else if (opcode != Opcodes.RET) {
      edits.noteJump(position);
      if (Instructions.isShortJump(opcode)) {
        join = position + file.reader.readShort(code + position + 1);
      } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
        edits.align();
      }
    }
  }

  private void array(char elementType, int position, int next, int previous) {
    int length = -1;
    if (previous >= Opcodes.ICONST_0 && previous <= Opcodes.ICONST_5) {
      length = previous - Opcodes.ICONST_0;
    } else if (previous == Opcodes.BIPUSH) {
      length = file.bytes[code + position - 1];
    }
    if (length >= 0 && position != join) {
      small(HookCalls.ARRAY_HEADER_BYTES + length * HookCalls.elementBytes(elementType), next);
    } else if (sites) {
      edits.beforeInstructionAt(position);
      calls.array(elementType);
    }
  }

  private void site(Call call, int opcode, int constant, int position, int next) {
    switch (call) {
      case HOOK -> hookedAlready = true;
      case CONSTRUCTOR -> {
        if (openNews > 0) {
          openNews--;
          if (sites && !new LocalUse(file, code, codeLength).isOnlyRead(next)) {
            small(HookCalls.OBJECT_BYTES, next);
          }
        }
      }
      case BUILDER_CONSTRUCTOR -> {
        openNews--;
        sawBuilder = true;
      }
      case BUILDER_RESULT -> small(sawBuilder ? HookCalls.OBJECT_BYTES : 0, next);
      case CLONE -> small(opcode == Opcodes.INVOKESPECIAL ? HookCalls.OBJECT_BYTES : 0, next);
      case OBJECT -> small(HookCalls.OBJECT_BYTES, next);
      case UNSIZED -> small(HookCalls.UNSIZED_BYTES, next);
      case ARRAY_CLONE -> {
        if (sites) {
          edits.afterInstructionEndingAt(next);
          calls.arrayClone(
              file.u2(file.reader.getItem(constant)), file.ownerOf(constant).charAt(1));
        }
      }
      default -> announce(call, position);
    }
  }

  private void announce(Call call, int position) {
    if (sites) {
      edits.beforeInstructionAt(position);
      switch (call) {
        case BYTES -> calls.array('B');
        case CHARS -> calls.array('C');
        case COPY -> calls.copy();
        case COPY_OF_RANGE -> calls.copyOfRange();
        default -> calls.array('L');
      }
    }
  }

  private void small(int bytes, int end) {
    if (bytes > 0) {
      runBytes += bytes;
      runEnd = end;
    }
  }
}
