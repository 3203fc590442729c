/** Taking events to sinks. */
@NullMarked
package dev.sluice.internal.runtime.relay;

import org.jspecify.annotations.NullMarked;
