/** JUEL and other dialects of FEEL, as the FEEL of a flow. */
@NullMarked
package dev.sluice.bpmn.internal.expression;

import org.jspecify.annotations.NullMarked;
