/** The JSON of the HTTP API, which the routes and the command line share. */
@NullMarked
package dev.sluice.server.wire;

import org.jspecify.annotations.NullMarked;
