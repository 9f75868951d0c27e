/**
 * Start-up, wiring, remote control and shutdown. It may depend on every package but {@code cli}.
 */
@NullMarked
package dev.allocpacer.agent;

import org.jspecify.annotations.NullMarked;
