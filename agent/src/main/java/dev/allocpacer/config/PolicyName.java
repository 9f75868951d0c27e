package dev.allocpacer.config;

/** Which policy decides how much may be allocated. */
public enum PolicyName {
  ADAPTIVE,
  SHENANDOAH
}
