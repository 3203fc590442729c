/** The rows and documents that a store holds. */
@NullMarked
package dev.sluice.internal.store.row;

import org.jspecify.annotations.NullMarked;
