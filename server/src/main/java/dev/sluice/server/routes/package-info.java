/** The routes under {@code /api/v1}. Each is a call of the Java API, on a virtual thread; its name is its operation id. */
@NullMarked
package dev.sluice.server.routes;

import org.jspecify.annotations.NullMarked;
