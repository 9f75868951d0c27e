/**
 * Connects the queue to the controller: it finds heavy tasks, tells the ledger of collections, and
 * asks the collector for the ones that the queue needs. It uses the parts up to {@code thread}.
 */
@NullMarked
package dev.allocpacer.pacing.admission;

import org.jspecify.annotations.NullMarked;
