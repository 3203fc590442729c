/** BPMN. */
@NullMarked
package dev.sluice.bpmn.internal.process;

import org.jspecify.annotations.NullMarked;
