package dev.sluice.bpmn.internal.draft;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The flow that is being written, and where in the model each of its steps came from. */
public final class FlowDraft {
    private static final List<String> FIRST_FIELDS = List.of("key", "type", "name", "description");
    private static final List<String> LAST_FIELDS =
            List.of("triggers", "start", "steps", "output", "result", "undo", "next", "catch", "metadata", "layout");

    private final Element source;
    private final Findings findings = new Findings();
    private final ObjectNode fields = JsonNodeFactory.instance.objectNode();
    private final Map<String, Step> steps = new LinkedHashMap<>();
    private final Map<Element, String> idsByElement = new HashMap<>();
    private final Map<Element, Step> mains = new LinkedHashMap<>();
    private final ForeignNames ids = new ForeignNames();
    private final ForeignNames variables = new ForeignNames();

    /** {@code source} is a process or a decision. */
    public FlowDraft(Element source) {
        this.source = source;
        describe(source, fields.put("key", keyOf(source.id())));
        // Elements come first, so that no step which the importer adds takes an id of theirs.
        source.tree()
                .skip(1)
                .filter(each -> !each.id().isEmpty() && each.owner().equals(each.id()))
                .forEach(this::idOf);
    }

    /** Each character that an id cannot have becomes a hyphen. */
    public static String keyOf(String id) {
        return ForeignNames.id(id.replaceAll("[^\\p{L}\\p{M}\\p{Nd}_-]", "-"));
    }

    public Element source() {
        return source;
    }

    public Findings findings() {
        return findings;
    }

    /** The flow's own. */
    public ObjectNode fields() {
        return fields;
    }

    public String idOf(Element element) {
        return idsByElement.computeIfAbsent(
                element, key -> ids.claim(key.id().isEmpty() ? key.name() : keyOf(key.id())));
    }

    public String newVariable(Element element, String purpose) {
        return variables.claim(ForeignNames.variable(idOf(element), purpose));
    }

    public Step main(Element element, String type, @Nullable Step scope) {
        Step step = create(idOf(element), type, element, scope);
        describe(element, step.fields);
        mains.put(element, step);
        return step;
    }

    public Step helper(Element element, String purpose, String type, @Nullable Step scope) {
        return create(ids.claim(idOf(element) + "-" + keyOf(purpose)), type, element, scope);
    }

    private Step create(String id, String type, Element origin, @Nullable Step scope) {
        Step step = new Step(id, type, origin, scope);
        steps.put(id, step);
        return step;
    }

    /** In the order in which they were added. */
    public List<Step> steps() {
        return List.copyOf(steps.values());
    }

    /** The steps that stand for elements. */
    public Map<Element, Step> mains() {
        return Collections.unmodifiableMap(mains);
    }

    public static void describe(Element element, ObjectNode target) {
        if (!element.label().isEmpty()) {
            target.put("name", element.label());
        }
        String text = element.all("documentation", "description").stream()
                .map(Element::text)
                .collect(Collectors.joining("\n\n"))
                .strip();
        if (!text.isEmpty()) {
            // Where a description may be an expression, this keeps it text.
            target.put("description", text.startsWith("=") ? " " + text : text);
        }
    }

    /** Takes out the steps that no way leads to, and gives the elements that they stood for. */
    public List<Element> removeUnreachable() {
        Set<Step> reached = reached();
        List<Element> removed = mains.entrySet().stream()
                .filter(main -> !reached.contains(main.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        steps.values().retainAll(reached);
        removed.forEach(mains::remove);
        return removed;
    }

    /** In the order in which a reader would follow them: each way to its end, and catches last. */
    private Set<Step> reached() {
        Set<Step> reached = new LinkedHashSet<>();
        Deque<Step> open = new ArrayDeque<>(Step.targetsIn(inOrder(fields)).toList());
        while (!open.isEmpty()) {
            Step step = open.pop();
            if (reached.add(step)) {
                Step.targetsIn(inOrder(step.fields).without(List.of("join", "of")))
                        .toList()
                        .reversed()
                        .forEach(open::push);
            }
        }
        return reached;
    }

    public ObjectNode flow() {
        Set<Step> all = reached();
        all.addAll(steps.values());
        Map<@Nullable Step, List<Step>> byScope = new HashMap<>();
        all.forEach(step ->
                byScope.computeIfAbsent(step.scope, scope -> new ArrayList<>()).add(step));
        return written(fields, null, byScope);
    }

    private static ObjectNode written(ObjectNode fields, @Nullable Step self, Map<@Nullable Step, List<Step>> byScope) {
        ObjectNode copy = (ObjectNode) Step.resolved(fields);
        if (self == null || self.is("scope")) {
            ObjectNode inner = copy.putObject("steps");
            byScope.getOrDefault(self, List.of())
                    .forEach(step -> inner.set(step.id, written(step.fields, step, byScope)));
        }
        return inOrder(copy);
    }

    private static ObjectNode inOrder(ObjectNode fields) {
        ObjectNode ordered = fields.objectNode();
        Stream.of(
                        FIRST_FIELDS.stream(),
                        fields.propertyStream().map(Map.Entry::getKey).filter(name -> !LAST_FIELDS.contains(name)),
                        LAST_FIELDS.stream())
                .flatMap(names -> names)
                .filter(fields::has)
                .forEach(name -> ordered.set(name, fields.get(name)));
        return ordered;
    }

    /** The element that gave rise to this path of the flow. */
    public Element originOf(String path) {
        Element origin = source;
        String[] names = path.split("/", -1);
        for (int i = 1; i + 1 < names.length && names[i].equals("steps"); i += 2) {
            Step step = steps.get(names[i + 1]);
            origin = step == null ? origin : step.origin;
        }
        return origin;
    }
}
