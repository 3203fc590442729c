package dev.sluice.bpmn;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes the report of an import. All that comes from a model is in code spans and blocks, so that it stays text. */
final class Report {
    private final Imported imported;
    private final StringBuilder text = new StringBuilder();

    Report(Imported imported) {
        this.imported = imported;
    }

    String write() {
        text.append("# Import report\n\n").append(imported.summary()).append('\n');
        section(
                "## Files refused",
                imported.refused().entrySet().stream()
                        .map(file -> file.getKey() + ": " + file.getValue())
                        .toList());
        section(
                "## Drafts to finish",
                imported.flows().stream()
                        .filter(flow -> !flow.isReady())
                        .map(flow -> flow.key() + ", from " + flow.source() + ": "
                                + flow.problems().getFirst())
                        .toList());
        Map<String, Set<String>> users = new TreeMap<>();
        imported.flows()
                .forEach(flow -> flow.handlers()
                        .keySet()
                        .forEach(name -> users.computeIfAbsent(name, first -> new TreeSet<>())
                                .add(flow.key())));
        section(
                "## Handlers to write",
                users.entrySet().stream()
                        .map(handler -> handler.getKey() + ", for " + String.join(", ", handler.getValue()))
                        .toList());
        imported.flows()
                .forEach(flow -> section("## " + span(flow.key()) + ", from " + span(flow.source()), flow.remarks()));
        return text.toString();
    }

    private void section(String heading, List<String> items) {
        if (!items.isEmpty()) {
            text.append('\n').append(heading).append("\n\n");
            items.forEach(item -> text.append("    ")
                    .append(item.lines().collect(Collectors.joining("\n        ")))
                    .append('\n'));
        }
    }

    private static String span(String name) {
        return "`" + name.replaceAll("[`\\p{Cntrl}]", " ") + "`";
    }
}
