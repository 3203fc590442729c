/** How events look as CloudEvents, on every transport. Not for applications to use. */
@NullMarked
package dev.sluice.cloudevents.internal;

import org.jspecify.annotations.NullMarked;
