/** The rows of tasks. */
@NullMarked
package dev.sluice.internal.store.task;

import org.jspecify.annotations.NullMarked;
