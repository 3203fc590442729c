package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timers of steps and catches. */
record Timers(Context context) {
    /** An ISO 8601 cycle: a count, perhaps a start, a duration, and perhaps an end. */
    static final Pattern CYCLE =
            Pattern.compile("R(?<times>\\d{0,9})/(?:(?<start>\\d[^/]*)/)?(?<every>P[^/]+)(?:/(?<end>.+))?");

    /** Gives the fields. What computes them goes into {@code before}. */
    ObjectNode fieldsOf(Element definition, boolean mayRepeat, Chain before) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        Element time = timeOf(definition).orElse(null);
        if (time == null) {
            context.findings.problem(definition, "The timer has no time");
            return fields.put("after", "");
        }
        Code code = new Code(context);
        if (!time.is("timeCycle")) {
            return fields.set(time.is("timeDate") ? "at" : "after", code.value(time.text(), time, before));
        }
        Matcher cycle = CYCLE.matcher(time.text());
        if (cycle.matches() && !Juel.isIn(time.text())) {
            return ofCycle(cycle, time, mayRepeat);
        }
        if (Juel.isIn(time.text()) || time.text().startsWith("=")) {
            context.findings.note(
                    time, "Of the computed cycle " + time.text() + ", only the duration at its end counts");
            return fields.put(
                    mayRepeat ? "every" : "after",
                    "= split(" + code.feelOf(time.text(), time, before) + ", \"/\")[-1]");
        }
        if (mayRepeat) {
            context.findings.note(
                    time,
                    "The schedule " + time.text() + " fires only once here. To repeat it, use \"every\" or a loop");
        }
        return fields.set(
                "at",
                code.computed(
                        "",
                        "Returns the next time of the schedule " + time.text() + ", as ISO 8601 text",
                        time,
                        before));
    }

    static Optional<Element> timeOf(Element definition) {
        return definition.all("timeDate", "timeCycle", "timeDuration").stream()
                .filter(each -> !each.text().isEmpty())
                .findFirst();
    }

    private ObjectNode ofCycle(Matcher cycle, Element time, boolean mayRepeat) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        if (cycle.group("start") != null) {
            fields.put("at", cycle.group("start"));
        }
        if (!mayRepeat) {
            return fields.has("at") ? fields : fields.put("after", cycle.group("every"));
        }
        fields.put("every", cycle.group("every"));
        if (!cycle.group("times").isEmpty()) {
            fields.put("times", Math.max(1, Integer.parseInt(cycle.group("times"))));
        }
        if (cycle.group("end") != null) {
            context.findings.note(time, "The cycle does not stop at " + cycle.group("end"));
        }
        return fields;
    }
}
