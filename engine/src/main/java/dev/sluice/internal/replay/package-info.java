/** Runs an instance again in memory, from its history alone. */
@NullMarked
package dev.sluice.internal.replay;

import org.jspecify.annotations.NullMarked;
