/** Reads, checks, compares and writes flow files. */
@NullMarked
package dev.sluice.internal.format;

import org.jspecify.annotations.NullMarked;
