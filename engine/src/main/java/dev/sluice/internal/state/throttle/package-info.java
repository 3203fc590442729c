/** What is stored of a throttle, and the sums that say who may begin. */
@NullMarked
package dev.sluice.internal.state.throttle;

import org.jspecify.annotations.NullMarked;
