/** The types of step that there are, and the schema that they make up. */
@NullMarked
package dev.sluice.internal.language;

import org.jspecify.annotations.NullMarked;
