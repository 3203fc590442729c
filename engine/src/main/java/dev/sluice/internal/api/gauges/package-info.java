/** The metrics that are read when they are asked for, most of them from the store. */
@NullMarked
package dev.sluice.internal.api.gauges;

import org.jspecify.annotations.NullMarked;
