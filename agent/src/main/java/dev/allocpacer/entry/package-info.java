/**
 * The only classes that an application can see. They check the JVM and load everything else in
 * isolation. They are packaged for Java 8, and depend on no other package.
 */
@NullMarked
package dev.allocpacer.entry;

import org.jspecify.annotations.NullMarked;
