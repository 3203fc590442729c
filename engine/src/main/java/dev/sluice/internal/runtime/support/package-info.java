/** What every part of a node stands on: settings, threads, clocks, locks and memory. */
@NullMarked
package dev.sluice.internal.runtime.support;

import org.jspecify.annotations.NullMarked;
