/** The floor: a bare driver making the writes of a step, with integer keys and no engine. */
@NullMarked
package dev.sluice.bench.floor;

import org.jspecify.annotations.NullMarked;
