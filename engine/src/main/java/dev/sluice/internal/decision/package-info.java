/**
 * Pure decisions: from {@link dev.sluice.internal.decision.Facts} to a unit of work, or a rejection. Nothing here does
 * I/O, reads a clock or draws a random number. A decision that lacks a fact says so, and is made again once it has it.
 */
@NullMarked
package dev.sluice.internal.decision;

import org.jspecify.annotations.NullMarked;
