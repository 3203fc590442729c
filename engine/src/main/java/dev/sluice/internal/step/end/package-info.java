/** The {@code end} step. */
@NullMarked
package dev.sluice.internal.step.end;

import org.jspecify.annotations.NullMarked;
