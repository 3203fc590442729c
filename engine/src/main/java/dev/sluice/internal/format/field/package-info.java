/** Readers for the kinds of field that steps have in common. */
@NullMarked
package dev.sluice.internal.format.field;

import org.jspecify.annotations.NullMarked;
