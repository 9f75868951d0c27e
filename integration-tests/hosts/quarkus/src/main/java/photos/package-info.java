/** An ordinary service on Quarkus REST. It knows nothing of the agent. */
@NullMarked
package photos;

import org.jspecify.annotations.NullMarked;
