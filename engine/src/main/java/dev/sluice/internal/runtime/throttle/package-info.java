/** Keeps the attempts of all nodes and workers within their throttles. */
@NullMarked
package dev.sluice.internal.runtime.throttle;

import org.jspecify.annotations.NullMarked;
