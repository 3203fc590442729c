/** The step that only its catches end. */
@NullMarked
package dev.sluice.internal.step.wait;

import org.jspecify.annotations.NullMarked;
