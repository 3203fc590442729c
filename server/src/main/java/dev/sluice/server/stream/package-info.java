/** Server-sent events about a flow. They are read from the store, so they tell of every node's changes. */
@NullMarked
package dev.sluice.server.stream;

import org.jspecify.annotations.NullMarked;
