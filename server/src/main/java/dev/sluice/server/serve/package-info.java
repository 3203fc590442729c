/** The settings of a server, and its start. */
@NullMarked
package dev.sluice.server.serve;

import org.jspecify.annotations.NullMarked;
