/** One instance during one decision: its visits, and the walk from step to step. */
@NullMarked
package dev.sluice.internal.instance;

import org.jspecify.annotations.NullMarked;
