/** Sluice under measurement, through its public API and with its default settings. */
@NullMarked
package dev.sluice.bench.sluice;

import org.jspecify.annotations.NullMarked;
