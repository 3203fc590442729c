/** A YAML or JSON file as a tree that knows its lines and its problems. */
@NullMarked
package dev.sluice.internal.format.document;

import org.jspecify.annotations.NullMarked;
