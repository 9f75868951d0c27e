/** An ordinary service on Spring WebFlux. It knows nothing of the agent. */
@NullMarked
package ledger;

import org.jspecify.annotations.NullMarked;
