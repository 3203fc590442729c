package dev.sluice.internal.expression;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.Limits;
import dev.sluice.internal.json.Json;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Variables from JSON text, at a fixed time. It notes which of them were read. */
record FixedScope(Map<String, Object> variables, ZoneId zone, Limits limits, Set<String> read) implements Scope {
    static FixedScope of(String json) {
        return new FixedScope(
                Json.parseObject(json),
                ZoneOffset.UTC,
                Limits.defaults().with(Limits.Name.EXPRESSION_MILLIS, 30_000),
                new HashSet<>());
    }

    static Value value(String text) {
        return Values.of(TextNode.valueOf(text));
    }

    FixedScope with(Limits.Name name, int limit) {
        return new FixedScope(variables, zone, limits.with(name, limit), read);
    }

    FixedScope in(String zoneId) {
        return new FixedScope(variables, ZoneId.of(zoneId), limits, read);
    }

    String json(String expression) throws ExpressionException {
        return Json.write(value("= " + expression).evaluate(this));
    }

    @Override
    public Object variable(String name) {
        read.add(name);
        return variables.get(name);
    }

    @Override
    public Set<String> variableNames() {
        return variables.keySet();
    }

    @Override
    public String businessKey() {
        return "order-7";
    }

    @Override
    public Instant now() {
        return Instant.parse("2030-01-31T09:00:00Z");
    }
}
