package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Retry cycles, such as {@code R5/PT10M} or {@code PT1M,PT10M}, and Camunda 8's counts. */
final class Retries {
    private static final Pattern CYCLE = Pattern.compile("R(\\d{1,9})/(P[^/,]+)");
    private static final Pattern LIST = Pattern.compile("P[^/,]+");

    private Retries() {}

    static void add(Step step, Element element, Findings findings) {
        String count = element.first("zeebe:taskDefinition").orElse(element).get("retries");
        String cycle = element.textOf("engine:failedJobRetryTimeCycle").replaceAll("\\s", "");
        if ((count + cycle).isEmpty() || !step.is("task", "external")) {
            return;
        }
        Matcher repeated = CYCLE.matcher(cycle);
        List<String> delays = List.of(cycle.split(",", -1));
        if (count.matches("\\d{1,9}")) {
            retry(step, Integer.parseInt(count), List.of());
        } else if (repeated.matches()) {
            retry(step, Integer.parseInt(repeated.group(1)), List.of(repeated.group(2)));
        } else if (delays.stream().allMatch(LIST.asMatchPredicate())) {
            retry(step, delays.size() + 1, delays);
        } else {
            findings.note(
                    element,
                    "The retries " + count + cycle
                            + " are no constant ISO 8601 cycle, so the step has the default of three attempts");
        }
    }

    private static void retry(Step step, int attempts, List<String> delays) {
        ObjectNode retry = step.fields().putObject("retry").put("attempts", Math.max(1, attempts));
        delays.forEach(delay -> retry.withArrayProperty("delays").add(delay));
    }
}
