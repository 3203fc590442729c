/**
 * The store contract. A store knows rows, guards and leases; what a {@code body} means is the engine's business.
 * Times are UTC milliseconds. Text never holds U+0000 or a lone surrogate, and is ordered by code point.
 */
@NullMarked
package dev.sluice.internal.store;

import org.jspecify.annotations.NullMarked;
