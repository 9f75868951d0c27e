package dev.allocpacer.log;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Tells what an exception means. */
public final class Faults {
  /** A chain of causes can be a circle. */
  private static final int MAX_CAUSES = 16;

  private Faults() {}

  /**
   * Whether this is a full heap in one of its forms: the JDK wraps the error when it links a call,
   * and its beans say that a memory pool was not found. After {@link #prepare} it allocates
   * nothing.
   */
  public static boolean isFullHeap(Throwable fault) {
    Throwable cause = fault;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      if (cause instanceof OutOfMemoryError
          || (cause instanceof InternalError
              && "Memory Pool not found".equals(cause.getMessage()))) {
        return true;
      }
      cause = cause.getCause();
    }
    return false;
  }

  /** Links {@link #isFullHeap}, which needs heap the first time. */
  public static void prepare() {
    isFullHeap(new InternalError());
  }

  /** Returns why a file operation failed, without the path, which the caller's sentence has. */
  public static String reason(IOException e) {
    if (e instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    } else if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return e.getMessage() != null ? e.getMessage() : e.toString();
  }
}
