/** The {@code external} step. */
@NullMarked
package dev.sluice.internal.step.external;

import org.jspecify.annotations.NullMarked;
