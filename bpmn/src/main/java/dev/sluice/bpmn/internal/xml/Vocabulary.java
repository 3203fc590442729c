package dev.sluice.bpmn.internal.xml;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose words a namespace holds. Prefixes mean nothing. */
public enum Vocabulary {
    BPMN("omg.org/spec/BPMN/20100524/MODEL"),
    DRAWING("omg.org/spec/BPMN/20100524/DI", "omg.org/spec/DD/"),
    DMN("omg.org/spec/DMN/"),
    ZEEBE("camunda.org/schema/zeebe/"),
    /** The extensions of Camunda 7, of the engine that it came from, and of their forks, which spell most things alike. */
    ENGINE(
            "camunda.org/schema/1.0/",
            "operaton.org/schema/1.0/",
            "cibseven.org/schema/1.0/",
            "activiti.org/bpmn",
            "flowable.org/bpmn"),
    /** What drawing tools keep for themselves. */
    OTHER;

    private final String marks;

    Vocabulary(String... marks) {
        this.marks = String.join(" ", marks);
    }

    static Vocabulary of(@Nullable String namespace) {
        return Stream.of(values())
                .filter(each -> each != OTHER
                        && namespace != null
                        && Stream.of(each.marks.split(" ", -1)).anyMatch(namespace::contains))
                .findFirst()
                .orElse(OTHER);
    }
}
