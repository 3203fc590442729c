/** What all decisions are made of: facts, limits, outcomes and refusals. */
@NullMarked
package dev.sluice.internal.decision;

import org.jspecify.annotations.NullMarked;
