/** What the importers of other formats have in common. */
@NullMarked
package dev.sluice.internal.format.foreign;

import org.jspecify.annotations.NullMarked;
