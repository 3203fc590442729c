/** Editing together: merging edits, and the decisions that store them. Nothing here does I/O. */
@NullMarked
package dev.sluice.internal.draft;

import org.jspecify.annotations.NullMarked;
