/**
 * The plain records that every output renders. Component names are the field names of the JSON
 * report, so a released one is never renamed. This package depends on nothing.
 */
@NullMarked
package dev.allocpacer.snapshot;

import org.jspecify.annotations.NullMarked;
