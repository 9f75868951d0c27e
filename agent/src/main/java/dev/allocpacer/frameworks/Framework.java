package dev.allocpacer.frameworks;

import java.util.List;

/**
 * One framework's declaration. It is read before {@code main} and inside class loading, so it holds
 * names alone: no lambda, and no class of the framework's.
 *
 * @param methods those that get advice
 * @param requests how to read the path of its requests
 * @param sharedLoops frames above which a thread serves many connections, and so must not wait
 */
public record Framework(
    List<Advised> methods, List<RequestType> requests, List<Frame> sharedLoops) {
  /**
   * A method that gets advice.
   *
   * @param owner the internal name of its class, with slashes
   * @param descriptor how its descriptor begins
   */
  public record Advised(String owner, String name, String descriptor, Event event) {}

  /**
   * A kind of request.
   *
   * @param name of its class or interface
   * @param getters those that, called in turn, give its path
   */
  public record RequestType(String name, List<String> getters) {}

  /**
   * A frame on a stack.
   *
   * @param type how its class's name ends, so that a relocated copy matches too
   * @param method empty for any
   */
  public record Frame(String type, String method) {
    /** Stands for every method of the class. */
    Frame(String type) {
      this(type, "");
    }
  }

  static Framework withSharedLoops(Frame... frames) {
    return new Framework(List.of(), List.of(), List.of(frames));
  }
}
