/** Repairs that take more than one decision: restarting and erasing. */
@NullMarked
package dev.sluice.internal.runtime.repair;

import org.jspecify.annotations.NullMarked;
