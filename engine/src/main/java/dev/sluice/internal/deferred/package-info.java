/** The decisions about requests that were made in an application's transaction. */
@NullMarked
package dev.sluice.internal.deferred;

import org.jspecify.annotations.NullMarked;
