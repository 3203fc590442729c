/** Metrics and traces. */
@NullMarked
package dev.sluice.internal.runtime.observe;

import org.jspecify.annotations.NullMarked;
