/**
 * The files through which a running agent and the command line meet: the state file, and requests
 * with their replies. It carries text that others render, and depends on no other package.
 */
@NullMarked
package dev.allocpacer.state;

import org.jspecify.annotations.NullMarked;
