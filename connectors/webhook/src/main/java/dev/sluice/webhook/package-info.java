/** A sink that posts signed CloudEvents to an HTTP endpoint. */
@NullMarked
package dev.sluice.webhook;

import org.jspecify.annotations.NullMarked;
