/**
 * Where the hook enters the agent, on an application thread: refills, the beginnings and ends of
 * tasks, routes and hand-overs. It uses the parts up to {@code waiting}.
 */
@NullMarked
package dev.allocpacer.pacing.refill;

import org.jspecify.annotations.NullMarked;
