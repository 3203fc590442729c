/** The {@code http} step. */
@NullMarked
package dev.sluice.internal.step.http;

import org.jspecify.annotations.NullMarked;
