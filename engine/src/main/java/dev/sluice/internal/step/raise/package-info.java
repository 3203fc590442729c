/** The {@code raise} step. */
@NullMarked
package dev.sluice.internal.step.raise;

import org.jspecify.annotations.NullMarked;
