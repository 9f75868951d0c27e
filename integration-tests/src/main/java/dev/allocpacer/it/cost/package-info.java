/**
 * The command that measures what the agent costs when nobody waits. It depends on the harness, and
 * names the programs that it forks, which are test classes because they need test libraries.
 */
@NullMarked
package dev.allocpacer.it.cost;

import org.jspecify.annotations.NullMarked;
