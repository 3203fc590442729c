/** What can be written to a store: a unit of work and its guards. */
@NullMarked
package dev.sluice.internal.store.unit;

import org.jspecify.annotations.NullMarked;
