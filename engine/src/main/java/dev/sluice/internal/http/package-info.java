/** Makes the requests of {@code http} steps. */
@NullMarked
package dev.sluice.internal.http;

import org.jspecify.annotations.NullMarked;
