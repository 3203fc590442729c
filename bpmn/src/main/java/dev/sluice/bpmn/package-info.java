/** Imports BPMN processes and DMN decisions. */
@NullMarked
package dev.sluice.bpmn;

import org.jspecify.annotations.NullMarked;
