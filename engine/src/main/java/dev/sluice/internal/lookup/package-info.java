/** Reads of more than one query, which several parts of the engine share. */
@NullMarked
package dev.sluice.internal.lookup;

import org.jspecify.annotations.NullMarked;
