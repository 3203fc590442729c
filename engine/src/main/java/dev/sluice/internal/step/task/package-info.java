/** The {@code task} step. */
@NullMarked
package dev.sluice.internal.step.task;

import org.jspecify.annotations.NullMarked;
