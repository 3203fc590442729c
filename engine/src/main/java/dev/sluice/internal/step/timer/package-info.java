/** The {@code timer} step. */
@NullMarked
package dev.sluice.internal.step.timer;

import org.jspecify.annotations.NullMarked;
