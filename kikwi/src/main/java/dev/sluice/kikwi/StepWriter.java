package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.foreign.FeelText;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the step for one node. Its id is settled at once, so that others can lead to it before it is written. */
final class StepWriter {
    /** The text of a number that FEEL's string() would shorten. */
    private static final Pattern TRAILING_ZERO = Pattern.compile("-?\\d+\\.\\d*0");

    private final Translation translation;
    private final Draft draft;
    private final Notes notes;
    private final Node node;
    private final List<Node> boundaries;
    private final @Nullable Branch branch;
    private final Providers providers;
    private final String id;

    StepWriter(
            Translation translation,
            Draft draft,
            Notes notes,
            Node node,
            List<Node> boundaries,
            @Nullable Branch branch) {
        this.translation = translation;
        this.draft = draft;
        this.notes = notes;
        this.node = node;
        this.boundaries = boundaries;
        this.branch = branch;
        this.id = draft.newId(ForeignNames.id(node.id()));
        this.providers = new Providers(
                draft,
                notes,
                Stream.concat(Stream.of(node), boundaries.stream()).toList());
        if (!id.equals(node.id())) {
            notes.add(
                    node,
                    id.equals(ForeignNames.id(node.id()))
                            ? "The id has been changed, since an id has only letters, digits, - and _."
                            : "It is also the step " + id
                                    + ", since it is reached within different splits or its id is taken.");
        }
    }

    String entry() {
        return providers.entry(id);
    }

    void write() {
        providers.writeTasksBefore(id);
        ObjectNode step = switch (node.kind()) {
            case EXECUTABLE_TASK -> task(draft.add(id, "task", node));
            case EXTERNAL_TASK -> external(draft.add(id, "external", node));
            case TIMER_TASK -> timer(draft.add(id, "timer", node));
            case EVENT_CATCHER -> event(draft.add(id, "receive", node));
            case EVENT_THROWER -> event(draft.add(id, "emit", node));
            case CALL_ACTIVITY_COORDINATOR -> call(draft.add(id, "call", node));
            case EXCLUSIVE_GATEWAY -> choice(draft.add(id, "choice", node));
            default -> draft.add(id, "end", node);
        };
        if (node.kind() != Kind.EXCLUSIVE_GATEWAY && node.kind() != Kind.DEFAULT_END_EVENT) {
            step.put("next", translation.next(node, branch));
        }
        CatchWriter catches = new CatchWriter(translation, providers, notes, step, branch);
        boundaries.forEach(boundary -> catches.write(node, boundary));
        Draft.copyMetadata(node.place(), step);
    }

    private ObjectNode task(ObjectNode step) {
        if (node.text("executor").isBlank()) {
            notes.add(node, "It has no executor, so its handler is named after the step.");
        }
        step.put("handler", node.text("executor").isBlank() ? id : node.text("executor"));
        notes.add("Each executor is a handler of the same name. One that fails is retried by itself, and never rolls"
                + " back the steps or the caller before it.");
        if (!node.flag("commitBefore")) {
            step.put("inline", true);
        }
        Retries.write(node, step, notes);
        return step;
    }

    private ObjectNode external(ObjectNode step) {
        notes.add(
                node, "It is completed by its task id, as a person's task. To have workers fetch it, give it a topic.");
        return step;
    }

    private ObjectNode timer(ObjectNode step) {
        providers.writeDueTime(node, step);
        return step;
    }

    private ObjectNode event(ObjectNode step) {
        providers.writeEvent(node, step);
        if (Providers.isGroup(node)) {
            step.put("match", node.text("matchPolicy").equals("ANY") ? "any" : "all");
        }
        return step;
    }

    private ObjectNode call(ObjectNode step) {
        step.put("flow", ForeignNames.id(node.text("calledElement")));
        String parentKey = "= get or else(business key(), " + FeelText.text(id) + ")";
        notes.add(node, "A child's business key is made from its parent's or, if that has none, from the step's id.");
        if (node.text("collectionVariable").isBlank()) {
            return step.put("businessKey", parentKey);
        }
        String item =
                node.text("elementVariable").isBlank() ? draft.newVariable(node, "item") : node.text("elementVariable");
        step.put("forEach", "= " + Read.variable(node.at("collectionVariable"))).put("as", item);
        if (node.text("iterationMode").equals("SEQUENTIAL")) {
            step.put("parallelism", 1);
        } else {
            notes.add(node, "At most 100 children run at once. To change that, set parallelism.");
        }
        notes.add(
                node,
                "Each child gets all the parent's variables, its item and the item's index. For a long list, narrow"
                        + " input to what it needs.");
        return step.put("input", "= variables()")
                .put("businessKey", parentKey + " + \"#\" + string(" + FeelText.variable(item + "Index") + ")");
    }

    /** A null answer never takes the default: without a flow that handles it, no case is true, which is an incident. */
    private ObjectNode choice(ObjectNode step) {
        String answer = providers.variable(node);
        ArrayNode cases = step.putArray("cases");
        Optional<Place> onNull = firstFlow("handlesNull");
        Optional<Place> otherwise = firstFlow("isDefault");
        Set<String> seen = new HashSet<>();
        onNull.ifPresent(flow -> addCase(cases, flow, answer + " = null"));
        for (Place flow : node.outgoing()) {
            Place expected = flow.at("expectedAnswer");
            if (!Read.isAbsent(expected) && seen.add(Read.text(expected))) {
                addCase(cases, flow, equality(answer, Read.text(expected)));
            } else if (!Read.flag(flow.at("isDefault")) && !Read.flag(flow.at("handlesNull"))) {
                notes.add(
                        node,
                        "No answer can take its flow to " + Wording.quote(Read.text(flow.at("targetNodeId")))
                                + ", which is left out.");
            }
        }
        if (otherwise.isPresent() && onNull.isPresent()) {
            step.put("default", translation.target(node, otherwise.get(), branch));
        } else {
            otherwise.ifPresent(flow -> addCase(cases, flow, answer + " != null"));
        }
        if (cases.isEmpty()) {
            node.at("outgoing").refuse("No answer can take any flow of the gateway " + Wording.quote(node.id()));
        }
        return step;
    }

    private static String equality(String answer, String expected) {
        String same = "string(" + answer + ") = " + FeelText.text(expected);
        return TRAILING_ZERO.matcher(expected).matches()
                ? same + " or to json(" + answer + ") = " + FeelText.text(expected)
                : same;
    }

    private Optional<Place> firstFlow(String flag) {
        return node.outgoing().stream().filter(flow -> Read.flag(flow.at(flag))).findFirst();
    }

    private void addCase(ArrayNode cases, Place flow, String condition) {
        ObjectNode added = cases.addObject();
        Read.copyText(flow, "name", added);
        added.put("when", "= " + condition).put("next", translation.target(node, flow, branch));
    }
}
