/**
 * The {@code demo} command and the small application that it runs. It may depend on {@code report}
 * and {@code snapshot}; the application depends on the JDK alone.
 */
@NullMarked
package dev.allocpacer.cli.demo;

import org.jspecify.annotations.NullMarked;
