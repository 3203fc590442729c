/** The flow model: what a valid flow file means, with every default filled in. */
@NullMarked
package dev.sluice.internal.flow;

import org.jspecify.annotations.NullMarked;
