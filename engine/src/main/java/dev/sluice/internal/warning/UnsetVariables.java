package dev.sluice.internal.warning;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.expression.feel.syntax.Analysis;
import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.QueryRepository;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the variables that a flow reads, though nothing in it sets them and no recent instance had them. */
final class UnsetVariables {
    /** Of the live ones, and again of those that have finished. */
    private static final int RECENT_INSTANCES = 25;

    /** These see an event's data or a child's variables. */
    private static final Pattern SEES_OTHERS = Pattern.compile("/triggers/.*|(/steps/[^/]+)+/output(/.*)?");

    /** The innermost step that a path lies in, and the way on from there. */
    private static final Pattern IN_STEP = Pattern.compile("(?:/steps/([^/]+))++(/.*)");

    private record Use(String path, String hint) {}

    private final FlowDefinition flow;
    private final Map<String, Use> firstUses = new LinkedHashMap<>();

    UnsetVariables(FlowDefinition flow, Map<String, Syntax> expressions) {
        this.flow = flow;
        expressions.forEach((path, expression) -> {
            if (!SEES_OTHERS.matcher(path).matches()) {
                Analysis.variables(expression.tree()).stream()
                        .filter(name -> !isBound(path, name))
                        .forEach(name -> noteUse(path, name, ""));
            }
        });
    }

    private boolean isBound(String path, String name) {
        Matcher place = IN_STEP.matcher(path);
        return place.matches() && flow.step(place.group(1)).action().binds(place.group(2), name);
    }

    void noteUse(String path, String name, String hint) {
        firstUses.putIfAbsent(name, new Use(path, hint));
    }

    /** {@code found} gets the path of each one's first use, and a message. */
    void find(QueryRepository store, BiConsumer<String, String> found) {
        flow.stepsAndSelf().flatMap(UnsetVariables::setBy).forEach(firstUses::remove);
        Json.read(flow.content(), JsonNode.class)
                .at("/metadata/samples")
                .forEach(sample -> sample.path("variables").forEachEntry((name, value) -> firstUses.remove(name)));
        InstanceFilter ofFlow = new InstanceFilter();
        ofFlow.flow = flow.key();
        for (InstanceTable table : InstanceTable.values()) {
            if (!firstUses.isEmpty()) {
                store.searchInstances(table, ofFlow, null, RECENT_INSTANCES)
                        .forEach(instance -> instance.variables().keySet().forEach(firstUses::remove));
            }
        }
        firstUses.forEach((name, use) -> found.accept(
                use.path,
                "Nothing in the flow sets the variable " + Wording.quote(name) + ", and no recent instance had it"
                        + use.hint));
    }

    private static Stream<String> setBy(Step step) {
        return Stream.concat(
                Stream.concat(
                        step.action().variablesSet(), Stream.ofNullable(step.undo() == null ? null : Deed.UNDOING)),
                step.catches().stream()
                        .flatMap(each -> Stream.ofNullable(each.cause().result())));
    }
}
