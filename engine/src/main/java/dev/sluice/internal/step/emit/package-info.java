/** The {@code emit} step. */
@NullMarked
package dev.sluice.internal.step.emit;

import org.jspecify.annotations.NullMarked;
