/** The {@code receive} step. */
@NullMarked
package dev.sluice.internal.step.receive;

import org.jspecify.annotations.NullMarked;
