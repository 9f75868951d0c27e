/**
 * The rate: whether heavy allocators should wait for the collector, and how much they may take.
 *
 * <p>A concurrent collector needs time to free memory. If the heap runs out first, every thread
 * stalls, whether it allocates much or little. The remedy is to keep some headroom from the heavy
 * allocators, so that only they wait. They share {@code (free - headroom) / time} fairly, and a
 * {@code Room} measures those three terms for each family of collectors. The remedy costs
 * throughput, and many a healthy JVM runs its heap nearly full. So most of this package is about
 * when not to apply it. {@code AdaptivePolicy} has three states:
 *
 * <ul>
 *   <li><b>Off.</b> Nobody waits. While memory is short, a thread of the agent's measures how long
 *       light work is held up. Pacing begins when the collector has caused a delay beyond the
 *       tolerance more than once ({@code Stalls}), and there is light work to protect.
 *   <li><b>Pacing.</b> The law applies, but leaves the heavy allocators half of the throughput that
 *       they had before ({@code Easing}). Heavy tasks of one kind take turns. Pacing ends when the
 *       heap would have lasted without it, and after some minutes in any case, as a trial.
 *   <li><b>Resting.</b> Waiting has not helped. Nobody waits and nothing is measured.
 * </ul>
 *
 * <p>One {@code WaitBudget} bounds the cost of every wrong decision. Time is charged to it when
 * light work stalls in spite of the waits, when the law asks for over half of the throughput, when
 * the collector frees nothing for those who wait, and when a test for a backlog finds none. When it
 * is empty the policy rests until half of it is back.
 *
 * <p>A {@code Backlog} is live data that would drain if its producer waited. From outside it looks
 * like a leak or a cache that is loading, so the only test is to hold the producer and look. That
 * is done only when the data is about to fill the heap. The producer stays held while collections
 * show the data shrinking, however much throughput that costs, since the alternative is an error.
 * Serial and Parallel have no other remedy than this, in a form of their own ({@code
 * PausingPolicy}).
 *
 * <p>With {@code tolerance=0ms} a forecast is enough to begin, and pacing neither eases nor is
 * charged. {@code OverheadLaw} and {@code ShenandoahPolicy} are separate laws that options turn on.
 *
 * <p>Decisions are pure: readings in, allowances out, with no clock, thread or allocation. The
 * package may depend on {@code forecast} and everything before it.
 */
@NullMarked
package dev.allocpacer.rate;

import org.jspecify.annotations.NullMarked;
