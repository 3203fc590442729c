/** Tells what another version of a flow would have done to an instance. {@code Original} replays it and notes what came in,
 * {@code Rerun} gives that to the other version under a clock that jumps, and {@code Comparison} sets the two courses side by side. */
@NullMarked
package dev.sluice.internal.rehearsal;

import org.jspecify.annotations.NullMarked;
