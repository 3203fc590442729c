package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.draft.Way;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.expression.Words;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.bpmn.internal.xml.Vocabulary;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What all parts of one process's translation share. */
final class Context {
    final Element process;
    final FlowDraft draft;
    final Findings findings;
    final Neighbours neighbours;
    final boolean lanesAsCandidates;
    /** Whether it was made for Camunda 8. */
    final boolean isZeebe;
    /** Whether it does not claim to be executable, so that what it leaves open is not to be guessed. */
    final boolean isDrawing;

    private final Map<String, Element> byId = new HashMap<>();
    private final Map<String, Set<Element>> readers = new HashMap<>();
    private final Map<String, String> lanes = new HashMap<>();
    private final Map<Element, Way> entries = new HashMap<>();
    private final Map<Element, Way> outermost = new HashMap<>();

    Context(Element process, Neighbours neighbours, boolean lanesAsCandidates) {
        this.process = process;
        this.draft = new FlowDraft(process);
        this.findings = draft.findings();
        this.neighbours = neighbours;
        this.lanesAsCandidates = lanesAsCandidates;
        this.isDrawing = !process.flag("isExecutable", false);
        this.isZeebe = process.root()
                .tree()
                .anyMatch(each -> each.vocabulary() == Vocabulary.ZEEBE
                        || (each.is("conditionExpression", "timeDuration")
                                && each.text().startsWith("=")));
        Stream.concat(process.tree(), process.root().parts()).forEach(each -> byId.putIfAbsent(each.id(), each));
        byId.remove("");
        process.tree().forEach(this::index);
    }

    private void index(Element element) {
        Stream.concat(
                        element.contents().filter(text -> Juel.isIn(text) || text.startsWith("=")),
                        element.is(
                                        "engine:in",
                                        "multiInstanceLoopCharacteristics",
                                        "loopDataInputRef",
                                        "script",
                                        "engine:script",
                                        "conditionExpression")
                                ? element.contents()
                                : Stream.empty())
                .flatMap(Words::in)
                .forEach(word ->
                        readers.computeIfAbsent(word, first -> new HashSet<>()).add(element));
        if (element.is("lane") && !element.label().isEmpty()) {
            element.all("flowNodeRef").forEach(node -> lanes.put(node.text(), element.label()));
        }
    }

    /** What an attribute refers to, in the process or beside it. */
    Optional<Element> referenced(Element element, String attribute) {
        return Optional.ofNullable(byId.get(element.reference(attribute)));
    }

    /** The elements whose expressions may read the variable. */
    Set<Element> readersOf(String variable) {
        return readers.getOrDefault(variable, Set.of());
    }

    /** The innermost lane that has the node or the sub-process around it, or else empty. */
    String laneOf(Element node) {
        return node == process ? "" : Optional.ofNullable(lanes.get(node.id())).orElseGet(() -> laneOf(node.parent()));
    }

    /** The way into the first of a node's steps. */
    Way entryOf(Element node) {
        return entries.computeIfAbsent(node, first -> new Way());
    }

    /** The step that has an activity's catches and undo: its own, or a scope around that. */
    Way outermostOf(Element activity) {
        return outermost.computeIfAbsent(activity, first -> new Way());
    }
}
