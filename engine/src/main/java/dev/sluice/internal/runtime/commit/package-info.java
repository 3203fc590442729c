/** From a decision to its commit. */
@NullMarked
package dev.sluice.internal.runtime.commit;

import org.jspecify.annotations.NullMarked;
