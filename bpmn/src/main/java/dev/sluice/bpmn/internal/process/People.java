package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** User tasks: who does them, and by when. */
record People(Context context) {
    private static final Pattern RESOURCE = Pattern.compile("(user|group)\\((.*)\\)");

    void add(Chain chain) {
        Element task = chain.element();
        Code code = new Code(context);
        Optional<Element> assignment = task.first("zeebe:assignmentDefinition");
        List<String> owners = resources(task, "potentialOwner");
        String assignee = assignment.map(each -> each.get("assignee")).orElse(task.get("engine:assignee"))
                + String.join("", resources(task, "humanPerformer"));
        String groups = joined(
                assignment.map(each -> each.get("candidateGroups")).orElse(task.get("engine:candidateGroups")),
                owners,
                "group");
        String users = joined(
                assignment.map(each -> each.get("candidateUsers")).orElse(task.get("engine:candidateUsers")),
                owners,
                "user");
        String due = task.first("zeebe:taskSchedule")
                .map(each -> each.get("dueDate"))
                .orElse(task.get("engine:dueDate"));
        task.first("zeebe:userTask");

        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        if (!assignee.isEmpty()) {
            fields.set("assignee", code.value(assignee, task, chain));
        }
        if (!groups.isEmpty()) {
            fields.set("candidates", candidates(groups, chain));
        } else if (context.lanesAsCandidates
                && assignee.isEmpty()
                && !context.laneOf(task).isEmpty()) {
            fields.putArray("candidates").add(FeelText.literal(context.laneOf(task)));
        }
        if (!due.isEmpty()) {
            fields.set("due", code.value(due, task, chain));
        }
        Step step = chain.addMain("external");
        step.fields().setAll(fields);
        if (!users.isEmpty()) {
            step.metadata().put("candidateUsers", users);
            context.findings.note(
                    task,
                    "Candidates are groups, so the users " + users
                            + " are only in the metadata. Give them a group, and name it in \"candidates\"");
        }
        new Forms(context).add(task, step);
    }

    private JsonNode candidates(String groups, Chain chain) {
        if (Juel.isIn(groups) || groups.startsWith("=")) {
            return JsonNodeFactory.instance.textNode(
                    "= {groups: %s, list: if groups instance of string then split(groups, \" *, *\") else groups}.list"
                            .formatted(new Code(context).feelOf(groups, chain.element(), chain)));
        }
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        Stream.of(groups.split(",", -1))
                .map(String::strip)
                .filter(group -> !group.isEmpty())
                .distinct()
                .forEach(list::add);
        return list;
    }

    private static List<String> resources(Element task, String role) {
        return task.within(role, "resourceAssignmentExpression").stream()
                .map(each -> each.textOf("formalExpression"))
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** Owners are written as {@code user(ann), group(sales), support}, and a bare name is a group. */
    private static String joined(String given, List<String> owners, String kind) {
        Stream<String> named = owners.stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(String::strip)
                .map(owner -> {
                    Matcher resource = RESOURCE.matcher(owner);
                    return resource.matches()
                            ? (resource.group(1).equals(kind)
                                    ? resource.group(2).strip()
                                    : "")
                            : kind.equals("group") ? owner : "";
                });
        return Stream.concat(Stream.of(given), named)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.joining(","));
    }
}
