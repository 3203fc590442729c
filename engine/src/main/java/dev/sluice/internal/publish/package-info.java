/** Publishing, stopping and starting flows, as pure decisions. */
@NullMarked
package dev.sluice.internal.publish;

import org.jspecify.annotations.NullMarked;
