/** The events of history. All of this is a stored format. */
@NullMarked
package dev.sluice.internal.history;

import org.jspecify.annotations.NullMarked;
