/** The {@code call} step. */
@NullMarked
package dev.sluice.internal.step.call;

import org.jspecify.annotations.NullMarked;
