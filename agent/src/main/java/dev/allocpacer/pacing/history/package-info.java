/** What the controller writes down for reports. It uses no other part. */
@NullMarked
package dev.allocpacer.pacing.history;

import org.jspecify.annotations.NullMarked;
