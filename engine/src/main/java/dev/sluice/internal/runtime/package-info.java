/** A running node: it reads facts, has them decided, commits the units and runs handlers in between. */
@NullMarked
package dev.sluice.internal.runtime;

import org.jspecify.annotations.NullMarked;
