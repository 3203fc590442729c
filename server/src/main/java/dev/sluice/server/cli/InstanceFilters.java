package dev.sluice.server.cli;

import dev.sluice.Instance;
import dev.sluice.internal.decision.Rejections;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The conditions on instances that a list and a batch share. */
final class InstanceFilters {
    private static final Pattern CONDITION = Pattern.compile("(?s)\\s*(.+?)\\s*(!=|<=|>=|=|<|>)\\s*(.*)");

    @Option(names = "--flow", paramLabel = "FLOW", description = "Of this flow.")
    @Nullable
    String flow;

    @Option(names = "--version", paramLabel = "N", description = "On this version.")
    @Nullable
    Integer version;

    @Option(names = "--state", paramLabel = "STATE", description = "active, paused, completed, cancelled or failed.")
    Instance.@Nullable State state;

    @Option(names = "--business-key", paramLabel = "KEY", description = "With this business key.")
    @Nullable
    String businessKey;

    @Option(names = "--step", paramLabel = "STEP", description = "At this step.")
    @Nullable
    String step;

    @Option(names = "--parent", paramLabel = "ID", description = "Called by this instance.")
    @Nullable
    String parent;

    @Option(names = "--has-incident", description = "With an open incident.")
    @Nullable
    Boolean hasIncident;

    @Option(names = "--held", description = "With work that a stop or a pause keeps back.")
    @Nullable
    Boolean held;

    @Option(names = "--live", description = "Active or paused.")
    @Nullable
    Boolean live;

    @Option(names = "--passed", paramLabel = "STEP", description = "That have finished this step.")
    @Nullable
    String passed;

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "Such as 'order.total>100', with = != < <= > or >=; may be repeated.")
    List<String> conditions = new ArrayList<>();

    /** Hands over each field of a search, which is null if it was not given. */
    void forEach(BiConsumer<String, @Nullable Object> field) {
        field.accept("flow", flow);
        field.accept("version", version);
        field.accept("state", state);
        field.accept("businessKey", businessKey);
        field.accept("step", step);
        field.accept("parent", parent);
        field.accept("hasIncident", hasIncident);
        field.accept("held", held);
        field.accept("live", live);
        field.accept("passed", passed);
        field.accept(
                "where",
                conditions.isEmpty()
                        ? null
                        : conditions.stream().map(InstanceFilters::comparisonOf).toList());
    }

    private static Map<String, Object> comparisonOf(String condition) {
        Matcher parts = CONDITION.matcher(condition);
        if (!parts.matches() || parts.group(3).startsWith("=")) {
            throw Rejections.badRequest("--where: expected a variable, one of = != < <= > >= and a value, but found "
                    + Rejections.quote(condition));
        }
        return Map.of("variable", parts.group(1), "op", parts.group(2), "value", Values.jsonOrText(parts.group(3)));
    }
}
