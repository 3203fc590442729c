/** Imports Kikwiflow processes. Start with {@link dev.sluice.kikwi.KikwiImporter}. */
@NullMarked
package dev.sluice.kikwi;

import org.jspecify.annotations.NullMarked;
