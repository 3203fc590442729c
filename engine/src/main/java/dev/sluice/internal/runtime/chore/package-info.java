/** The engine's own work that takes more than one commit. */
@NullMarked
package dev.sluice.internal.runtime.chore;

import org.jspecify.annotations.NullMarked;
