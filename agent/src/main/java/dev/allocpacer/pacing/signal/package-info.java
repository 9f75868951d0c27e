/** What the controller and the application's threads tell each other. It uses no other part. */
@NullMarked
package dev.allocpacer.pacing.signal;

import org.jspecify.annotations.NullMarked;
