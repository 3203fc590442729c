/** The {@code fork} and {@code join} steps. */
@NullMarked
package dev.sluice.internal.step.fork;

import org.jspecify.annotations.NullMarked;
