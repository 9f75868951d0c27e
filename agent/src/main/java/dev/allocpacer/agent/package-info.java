/**
 * The agent's life: its start, its commands and its end. It may depend on every package but {@code
 * cli}. A start runs in this order:
 *
 * <ol>
 *   <li>{@code Agent} reads the options, looks whether the JVM has room, and defines the hook.
 *   <li>{@code Attachment.load} installs the transformer. With {@code -javaagent}, {@code main} now
 *       begins, and the rest runs on the agent's own threads.
 *   <li>{@code Attachment.finishStart} runs the {@code StartSteps}: the watchdog, the pacer and the
 *       recorders. After {@code main}'s first lines follow files, ports and the first state.
 *   <li>{@code CommandThread} serves commands and publishes the state, until a detach or {@code
 *       Exit} has the reports written.
 * </ol>
 */
@NullMarked
package dev.allocpacer.agent;

import org.jspecify.annotations.NullMarked;
