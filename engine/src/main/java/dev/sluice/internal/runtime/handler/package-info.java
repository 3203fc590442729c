/** Running handlers. */
@NullMarked
package dev.sluice.internal.runtime.handler;

import org.jspecify.annotations.NullMarked;
