/** Finding and showing tasks. */
@NullMarked
package dev.sluice.internal.api.task;

import org.jspecify.annotations.NullMarked;
