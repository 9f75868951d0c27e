/** The application API of allocpacer. Every call is a cheap no-op without the agent. */
module dev.allocpacer {
  requires static org.jspecify;

  exports dev.allocpacer;
}
