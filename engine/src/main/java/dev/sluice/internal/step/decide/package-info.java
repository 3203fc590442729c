/** The {@code decide} step, which looks a result up in a decision table. */
@NullMarked
package dev.sluice.internal.step.decide;

import org.jspecify.annotations.NullMarked;
