package dev.allocpacer.config;

/** Whether heavy allocators wait. */
public enum Mode {
  PACE,
  OBSERVE,
  OFF
}
