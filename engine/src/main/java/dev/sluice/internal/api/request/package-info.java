/** What the answers to all requests have in common. */
@NullMarked
package dev.sluice.internal.api.request;

import org.jspecify.annotations.NullMarked;
