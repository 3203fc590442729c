/** Values, FEEL expressions, durations and schedules. Nothing here does I/O or reads the time. */
@NullMarked
package dev.sluice.internal.expression;

import org.jspecify.annotations.NullMarked;
