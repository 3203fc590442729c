/** Looks a valid flow over for what is probably a mistake. */
@NullMarked
package dev.sluice.internal.warning;

import org.jspecify.annotations.NullMarked;
