/** Tells where a thread may wait. It runs on the application's threads, and uses no other part. */
@NullMarked
package dev.allocpacer.pacing.safety;

import org.jspecify.annotations.NullMarked;
