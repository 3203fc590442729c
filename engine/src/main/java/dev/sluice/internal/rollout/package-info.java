/** Re-timing and migrating one instance. */
@NullMarked
package dev.sluice.internal.rollout;

import org.jspecify.annotations.NullMarked;
