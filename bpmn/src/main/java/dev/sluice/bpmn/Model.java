package dev.sluice.bpmn;

import dev.sluice.bpmn.internal.xml.Element;
import java.util.List;

/** A file, and its processes or decisions. */
record Model(String name, List<Element> sources) {}
