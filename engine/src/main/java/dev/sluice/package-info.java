/** The public API of Sluice. Start with {@link dev.sluice.Sluice#builder()}. Packages named {@code internal} may change in any release. */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
