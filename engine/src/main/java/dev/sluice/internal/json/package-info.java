/** JSON text to and from plain Java values, with every digit kept. */
@NullMarked
package dev.sluice.internal.json;

import org.jspecify.annotations.NullMarked;
