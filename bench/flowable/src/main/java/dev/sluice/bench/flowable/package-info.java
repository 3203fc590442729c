/** Flowable under measurement. */
@NullMarked
package dev.sluice.bench.flowable;

import org.jspecify.annotations.NullMarked;
