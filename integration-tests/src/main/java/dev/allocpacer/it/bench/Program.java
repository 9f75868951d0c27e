package dev.allocpacer.it.bench;

/**
 * A workload before any setting is applied.
 *
 * @param minJdk the oldest release that it runs on
 */
record Program(String name, int minJdk, Launcher launcher) {
  /** Starts the program, and any load that it needs, and returns when all have ended. */
  interface Launcher {
    Launch.Ended run(Launch launch);

    /** Throws an {@link IllegalArgumentException} that says how to build what is missing. */
    default void requireBuilt() {}
  }
}
