/**
 * An ordinary Spring Boot service, with JPA, HikariCP and spreadsheet exports. It knows nothing of
 * the agent, and writes its port to the file {@code port} in its working folder.
 */
@NullMarked
package shop;

import org.jspecify.annotations.NullMarked;
