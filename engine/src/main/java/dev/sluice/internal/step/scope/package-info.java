/** The {@code scope} step. */
@NullMarked
package dev.sluice.internal.step.scope;

import org.jspecify.annotations.NullMarked;
