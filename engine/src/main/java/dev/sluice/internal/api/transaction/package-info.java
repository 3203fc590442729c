/** The calls that are part of an application's transaction. */
@NullMarked
package dev.sluice.internal.api.transaction;

import org.jspecify.annotations.NullMarked;
