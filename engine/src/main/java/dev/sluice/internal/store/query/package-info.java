/** What can be read from a store. */
@NullMarked
package dev.sluice.internal.store.query;

import org.jspecify.annotations.NullMarked;
