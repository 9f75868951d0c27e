/**
 * Stand-ins for the compiler hints in {@code jdk.internal.vm.annotation}. Packaging renames them to
 * the real ones, which HotSpot honours in classes of the boot loader. They depend on nothing.
 */
@NullMarked
package dev.allocpacer.hook.vm;

import org.jspecify.annotations.NullMarked;
