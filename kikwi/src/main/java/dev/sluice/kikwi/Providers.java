package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.foreign.FeelText;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the answers, keys and due times of one step. Each bean among them becomes an inline task that runs just before
 * the step and leaves its result in a variable.
 */
final class Providers {
    /** Kikwiflow's messages have a key but no type. */
    static final String EVENT_TYPE = "message";

    private final Draft draft;
    private final Notes notes;
    private final Map<Node, Bean> beans = new LinkedHashMap<>();

    private record Bean(String step, String variable) {}

    Providers(Draft draft, Notes notes, List<Node> nodes) {
        this.draft = draft;
        this.notes = notes;
        nodes.stream().filter(node -> node.text("providerType").equals("BEAN")).forEach(node -> {
            switch (node.kind()) {
                case EXCLUSIVE_GATEWAY -> addBean(node, "answer", "the answer as text, or null");
                case TIMER_TASK, BOUNDARY_INTERRUPTIVE_TIMER -> addBean(node, "due", "an ISO 8601 instant or duration");
                case EVENT_CATCHER, EVENT_THROWER, BOUNDARY_INTERRUPTIVE_CATCH_EVENT ->
                    addBean(node, "key", isGroup(node) ? "a list of keys, without labels" : "the key, without a label");
                default -> {}
            }
        });
    }

    private void addBean(Node node, String purpose, String returns) {
        Bean bean = new Bean(draft.newId(ForeignNames.id(node.id()) + "-" + purpose), draft.newVariable(node, purpose));
        beans.put(node, bean);
        notes.add(
                node,
                "The bean %s is now the handler of the step %s. Register one of that name that returns %s."
                        .formatted(Wording.quote(node.text("providerBean")), bean.step(), returns));
    }

    /** The first of the tasks or, if there are none, the step itself. */
    String entry(String step) {
        return beans.values().stream().map(Bean::step).findFirst().orElse(step);
    }

    void writeTasksBefore(String step) {
        Iterator<String> following = Stream.concat(
                        beans.values().stream().map(Bean::step).skip(1), Stream.of(step))
                .iterator();
        beans.forEach((node, bean) -> draft.addBeside(bean.step(), "task", node)
                .put("handler", node.text("providerBean"))
                .put("inline", true)
                .put("result", bean.variable())
                .put("next", following.next()));
    }

    /** The variable that holds what a node's provider gives, as FEEL. */
    String variable(Node node) {
        Bean bean = beans.get(node);
        return bean == null ? Read.variable(node.at("providerVariable")) : FeelText.variable(bean.variable());
    }

    void writeDueTime(Node node, ObjectNode to) {
        if (!DeployRules.hasTimeProvider(node)) {
            return;
        }
        if (!node.text("providerType").equals("STATIC")) {
            to.put(
                    "at",
                    "= if contains(upper case(#), \"P\") then now() + duration(upper case(#)) else #"
                            .replace("#", variable(node)));
            return;
        }
        String value = node.text("staticValue");
        Optional<String> duration = Times.duration(value);
        Optional<Instant> instant = Times.instant(value);
        duration.ifPresent(after -> to.put("after", after));
        instant.ifPresent(at -> to.put("at", at.toString()));
        if (duration.isEmpty() && instant.isEmpty()) {
            node.at("staticValue")
                    .refuse(Wording.quote(value)
                            + " is neither an ISO 8601 instant nor a duration in days, hours, minutes and seconds");
        }
    }

    void writeEvent(Node node, ObjectNode to) {
        to.put("event", EVENT_TYPE);
        notes.add(
                node,
                "A message is an event of type " + EVENT_TYPE
                        + " with the same key. Each flow that waits for it gets it once, one that comes early is kept,"
                        + " and one that nobody waits for is no error. There are no tenants or labels.");
        if (!DeployRules.hasKeyProvider(node)) {
            return;
        }
        switch (node.text("providerType")) {
            case "STATIC" -> to.put("key", FeelText.literal(node.text("staticKey")));
            case "VARIABLE" -> to.put("key", "= " + affixed(node));
            case "TEMPLATE" -> writeTemplates(node, to);
            default -> to.put("key", "= " + variable(node));
        }
    }

    private String affixed(Node node) {
        String prefix = node.text("keyPrefix").isEmpty() ? "" : FeelText.text(node.text("keyPrefix")) + " + ";
        String suffix = node.text("keySuffix").isEmpty() ? "" : " + " + FeelText.text(node.text("keySuffix"));
        if (prefix.isEmpty() && suffix.isEmpty()) {
            return variable(node);
        }
        return isGroup(node)
                ? "for item in " + variable(node) + " return " + prefix + "string(item)" + suffix
                : prefix + "string(" + variable(node) + ")" + suffix;
    }

    private static void writeTemplates(Node node, ObjectNode to) {
        List<String> keys = node.at("correlationTemplates").items().stream()
                .map(Providers::template)
                .distinct()
                .toList();
        if (keys.size() == 1) {
            to.put("key", keys.getFirst());
        } else if (isGroup(node)) {
            keys.forEach(to.putArray("key")::add);
        } else {
            node.at("correlationTemplates").refuse("Several keys need an event catcher with the catchType GROUP");
        }
    }

    private static String template(Place template) {
        List<Place> segments = template.at("keySegments").items();
        Predicate<Place> isVariable = segment -> Read.text(segment.at("type")).equals("VARIABLE");
        if (segments.stream().noneMatch(isVariable)) {
            return FeelText.literal(segments.stream()
                    .map(segment -> Read.text(segment.at("value")))
                    .collect(Collectors.joining()));
        }
        return segments.stream()
                .map(segment -> isVariable.test(segment)
                        ? "string(" + Read.variable(segment.at("value")) + ")"
                        : FeelText.text(Read.text(segment.at("value"))))
                .collect(Collectors.joining(" + ", "= ", ""));
    }

    static boolean isGroup(Node node) {
        return node.kind() == Kind.EVENT_CATCHER && node.text("catchType").equals("GROUP");
    }
}
