/** What callers, workers and nodes do to an instance or a task, as pure decisions. */
@NullMarked
package dev.sluice.internal.operation;

import org.jspecify.annotations.NullMarked;
