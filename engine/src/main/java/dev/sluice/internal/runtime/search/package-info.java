/** Finding the instances that meet conditions, for searches and batches alike. */
@NullMarked
package dev.sluice.internal.runtime.search;

import org.jspecify.annotations.NullMarked;
