/** The commands. Those that need a server are clients of its HTTP API. */
@NullMarked
package dev.sluice.server.cli;

import org.jspecify.annotations.NullMarked;
