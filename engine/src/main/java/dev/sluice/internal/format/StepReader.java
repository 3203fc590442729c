package dev.sluice.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.step.http.HttpReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one step. Where the file is wrong it reports that and fills in something, so that checks can go on. */
final class StepReader {
    private static final Value DEFAULT_DELAY = Values.of(TextNode.valueOf("10s"));
    private static final Value DEFAULT_MAX_DELAY = Values.of(TextNode.valueOf("1h"));
    private static final int DEFAULT_ATTEMPTS = 3;
    private static final int DEFAULT_PARALLELISM = 100;

    private final Fields fields;
    private final CatchReader catches;
    private final Place step;

    StepReader(Fields fields, Place step) {
        this.fields = fields;
        this.catches = new CatchReader(fields);
        this.step = step;
    }

    Step read() {
        String id = fields.id(step, step.name());
        List<String> formerly = step.at("formerly").items().stream()
                .filter(item -> item.text() != null)
                .map(item -> fields.id(item, item.textOr("")))
                .toList();
        return new Step(id, formerly, action(), catches.read(step));
    }

    private Action action() {
        return switch (step.at("type").textOr("")) {
            case "task" ->
                new Action.Task(
                        fields.requiredName(step.at("handler")),
                        fields.value(step.at("input")),
                        result(),
                        retry(),
                        timeLimit(),
                        step.at("inline").node().booleanValue(),
                        next());
            case "external" ->
                new Action.External(
                        fields.optionalName(step.at("topic")),
                        fields.value(step.at("input")),
                        fields.key(step.at("assignee")),
                        result(),
                        retry(),
                        next());
            case "http" -> http();
            case "set" -> set();
            case "choice" -> choice();
            case "fork" -> fork();
            case "join" -> new Action.Join(step.at("wait").textOr("").equals("any"), next());
            case "timer" -> new Action.Timer(catches.timer(step), next());
            case "receive" ->
                new Action.Receive(
                        catches.eventWait(step, fields.keys(step.at("key"))),
                        step.at("match").textOr("").equals("any"),
                        next());
            case "emit" ->
                new Action.Emit(
                        fields.requiredName(step.at("event")),
                        fields.key(step.at("key")),
                        fields.value(step.at("data")),
                        next());
            case "call" -> call();
            case "end" ->
                new Action.End(step.at("terminate").node().booleanValue(), fields.optionalName(step.at("error")));
            default -> untyped();
        };
    }

    /** Keeps its ways on, so that what follows it is not reported as unreachable. */
    private Action untyped() {
        if (step.has("cases")) {
            return choice();
        }
        return step.has("branches") ? fork() : new Action.External(null, null, null, null, retry(), next());
    }

    private Action http() {
        HttpReader http = new HttpReader(fields, step);
        return new Action.Http(
                http.method(),
                http.url(step.at("url")),
                http.path(),
                http.parameters(step.at("query")),
                http.headers(),
                http.secretHeaders(),
                fields.value(step.at("body")),
                http.answerHeaders(),
                http.oauth(),
                result(),
                retry(),
                timeLimit(),
                next());
    }

    private Action set() {
        Map<String, Value> set = new LinkedHashMap<>();
        step.at("set")
                .fields()
                .forEach(variable -> set.put(fields.name(variable, variable.name()), fields.required(variable)));
        List<String> unset = new ArrayList<>();
        for (Place item : step.at("unset").items()) {
            String name = item.text();
            if (name != null) {
                unset.add(fields.name(item, name));
                if (set.containsKey(name)) {
                    item.refuse("The variable " + Wording.quote(name) + " is both set and unset");
                }
            }
        }
        return new Action.Set(Collections.unmodifiableMap(set), List.copyOf(unset), next());
    }

    private Action choice() {
        List<Action.Case> cases = new ArrayList<>();
        for (Place item : step.at("cases").items()) {
            Value when = fields.notText(item.at("when"), "a condition");
            cases.add(new Action.Case(
                    when == null ? fields.required(item.at("when")) : when,
                    item.at("name").text(),
                    fields.reference(item.at("next"))));
        }
        return new Action.Choice(List.copyOf(cases), step.has("default") ? fields.reference(step.at("default")) : null);
    }

    private Action fork() {
        return new Action.Fork(
                step.at("branches").items().stream().map(fields::reference).toList(),
                fields.reference(step.at("join")));
    }

    private Action call() {
        return new Action.Call(
                fields.flowKey(step.at("flow")),
                fields.notText(step.at("input"), "a map of variables"),
                fields.key(step.at("businessKey")),
                fields.value(step.at("output")),
                result(),
                fields.notText(step.at("forEach"), "a list"),
                Objects.requireNonNullElse(fields.optionalName(step.at("as")), "item"),
                step.at("parallelism").node().asInt(DEFAULT_PARALLELISM),
                next());
    }

    private Retry retry() {
        Place retry = step.at("retry");
        if (retry.has("delays")) {
            Fields.forbid(
                    retry, "has no effect beside \"delays\"; keep one of them", "delay", "multiplier", "maxDelay");
        }
        JsonNode multiplier = retry.at("multiplier").node();
        return new Retry(
                retry.at("attempts").node().asInt(DEFAULT_ATTEMPTS),
                Objects.requireNonNullElse(fields.duration(retry.at("delay")), DEFAULT_DELAY),
                multiplier.isNumber() ? multiplier.decimalValue() : BigDecimal.TWO,
                Objects.requireNonNullElse(fields.duration(retry.at("maxDelay")), DEFAULT_MAX_DELAY),
                retry.at("delays").items().stream()
                        .map(delay -> Objects.requireNonNull(fields.duration(delay)))
                        .toList());
    }

    private @Nullable Value timeLimit() {
        return fields.positiveDuration(step.at("timeLimit"));
    }

    private @Nullable String result() {
        return fields.optionalName(step.at("result"));
    }

    private String next() {
        return fields.reference(step.at("next"));
    }
}
