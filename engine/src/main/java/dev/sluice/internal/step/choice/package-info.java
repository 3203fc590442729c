/** The {@code choice} step. */
@NullMarked
package dev.sluice.internal.step.choice;

import org.jspecify.annotations.NullMarked;
