/** The store {@code memory:}, for tests and demos. It keeps every promise but durability. */
@NullMarked
package dev.sluice.internal.store.memory;

import org.jspecify.annotations.NullMarked;
