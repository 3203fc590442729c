/** The commit logic and the bounded reads that all stores share. */
@NullMarked
package dev.sluice.internal.store.commit;

import org.jspecify.annotations.NullMarked;
