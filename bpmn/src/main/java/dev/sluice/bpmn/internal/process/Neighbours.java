package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;

/** The models that are imported together with a process. */
public interface Neighbours {
    Optional<Element> process(String id);

    Optional<Element> decision(String id);
}
