package dev.allocpacer.config;

/** What to do when the JVM does little but collect. Each also does what the one before it does. */
public enum OnSpiral {
  LOG,
  EXIT,
  DUMP
}
