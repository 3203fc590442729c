/** Transactions in which both the application and the engine write. */
@NullMarked
package dev.sluice.internal.store.shared;

import org.jspecify.annotations.NullMarked;
