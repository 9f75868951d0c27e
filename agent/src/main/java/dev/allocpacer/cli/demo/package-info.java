/**
 * The {@code demo} command and the small applications that it runs. It may depend on {@code report}
 * and {@code snapshot}; the applications depend on the JDK alone.
 */
@NullMarked
package dev.allocpacer.cli.demo;

import org.jspecify.annotations.NullMarked;
