/** What is stored of a batch, and the decisions that it is made of. */
@NullMarked
package dev.sluice.internal.batch;

import org.jspecify.annotations.NullMarked;
