package dev.sluice.internal.step.decide;

import dev.sluice.Limits;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.Outline;
import dev.sluice.internal.json.Json;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;

/** Tables for tests, from the fields of a step. */
final class Tables {
    private Tables() {}

    private record Given(Map<String, Object> variables, ZoneId zone, Instant now, Limits limits) implements Scope {
        @Override
        public Object variable(String name) {
            return variables.get(name);
        }

        @Override
        public Set<String> variableNames() {
            return variables.keySet();
        }
    }

    static Table read(String yaml) {
        ParsedFile file = ParsedFile.parse(yaml, "table", Limits.defaults());
        Table table = new TableReader(
                        file.root(),
                        new Fields(new Timekeeping(ZoneOffset.UTC, null), Limits.defaults(), new Outline(file.root())))
                .read();
        file.problems().throwIfAny("table");
        return table;
    }

    static Lookup.Answer lookUp(Table table, String variables) throws ExpressionException {
        return Lookup.in(
                table,
                "table",
                new Given(Json.parseObject(variables), ZoneOffset.UTC, Instant.EPOCH, Limits.defaults()));
    }

    static Lookup.Found found(Table table, String variables) throws ExpressionException {
        return (Lookup.Found) lookUp(table, variables);
    }
}
