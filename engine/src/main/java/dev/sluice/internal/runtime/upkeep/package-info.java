/** Counters, retention and other housekeeping. */
@NullMarked
package dev.sluice.internal.runtime.upkeep;

import org.jspecify.annotations.NullMarked;
