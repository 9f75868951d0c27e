/** Tasks and their kinds, as their own threads see them. It uses no other part. */
@NullMarked
package dev.allocpacer.pacing.task;

import org.jspecify.annotations.NullMarked;
