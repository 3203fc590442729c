/**
 * What the engine keeps in the bodies of rows, and the names that it gives them. All of it is a stored format: a field
 * may be added, but never renamed or given another meaning.
 */
@NullMarked
package dev.sluice.internal.state;

import org.jspecify.annotations.NullMarked;
