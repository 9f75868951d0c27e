/** An ordinary service on Spring for GraphQL. It knows nothing of the agent. */
@NullMarked
package orders;

import org.jspecify.annotations.NullMarked;
