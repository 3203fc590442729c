/** Claiming, leasing and running tasks. */
@NullMarked
package dev.sluice.internal.runtime.dispatch;

import org.jspecify.annotations.NullMarked;
