/** Showing, searching and changing instances. */
@NullMarked
package dev.sluice.internal.api.instance;

import org.jspecify.annotations.NullMarked;
