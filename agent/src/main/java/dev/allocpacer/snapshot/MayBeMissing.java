package dev.allocpacer.snapshot;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a component that a saved report may lack, because it was null or the report is older than
 * the component. It then reads as 0, as an empty list, as its record's constant {@code NONE}, or
 * else as null. A boxed number may always be missing, and needs no mark.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface MayBeMissing {}
