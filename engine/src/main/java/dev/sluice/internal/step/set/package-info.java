/** The {@code set} step. */
@NullMarked
package dev.sluice.internal.step.set;

import org.jspecify.annotations.NullMarked;
