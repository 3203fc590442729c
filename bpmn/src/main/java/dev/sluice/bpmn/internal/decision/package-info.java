/** DMN. */
@NullMarked
package dev.sluice.bpmn.internal.decision;

import org.jspecify.annotations.NullMarked;
