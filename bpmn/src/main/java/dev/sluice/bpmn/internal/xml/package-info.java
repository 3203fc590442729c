/** A file as a tree with lines. */
@NullMarked
package dev.sluice.bpmn.internal.xml;

import org.jspecify.annotations.NullMarked;
