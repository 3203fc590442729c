/** The flow that is being written, and what there is to say about it. */
@NullMarked
package dev.sluice.bpmn.internal.draft;

import org.jspecify.annotations.NullMarked;
