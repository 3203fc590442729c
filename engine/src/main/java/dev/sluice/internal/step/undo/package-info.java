/** The {@code undo} step. */
@NullMarked
package dev.sluice.internal.step.undo;

import org.jspecify.annotations.NullMarked;
