/** Runs the FEEL library within limits, with exact numbers, and with its errors as failures rather than nulls. */
@NullMarked
package dev.sluice.internal.expression.feel;

import org.jspecify.annotations.NullMarked;
