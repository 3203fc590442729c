/** The faces that a server shows to Dapr's workflow client and to its sidecar. */
@NullMarked
package dev.sluice.dapr.internal;

import org.jspecify.annotations.NullMarked;
