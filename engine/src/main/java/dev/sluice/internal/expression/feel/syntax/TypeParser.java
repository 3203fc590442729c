package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a type, such as {@code number} or {@code list<context<id: string>>}. */
final class TypeParser {
    private static final List<String> SPACED =
            List.of("years and months duration", "days and time duration", "date and time", "function");

    private final Source source;
    private final Notes notes;

    TypeParser(Source source, Notes notes) {
        this.source = source;
        this.notes = notes;
    }

    Type type(int depth) {
        if (depth > Syntax.MOST_NESTING) {
            throw new FeelFailure(Syntax.TOO_DEEP);
        }
        String name = name();
        if (Set.of("list", "range", "context", "function").contains(name) && source.take("<")) {
            notes.usesNew("a type with <>");
            return switch (name) {
                case "list" -> new Type.ListOf(closed(type(depth + 1)));
                case "range" -> new Type.RangeOf(closed(type(depth + 1)));
                case "context" -> fields(depth + 1);
                default -> throw new FeelFailure("the types of a function's parameters cannot be tested");
            };
        }
        Type type = Type.named(name);
        if (type instanceof Type.Unknown) {
            notes.doubt("There is no type " + name + ", so the expression fails when it gets there");
        }
        return type;
    }

    private String name() {
        for (String name : SPACED) {
            if (source.takeKeyword(name)) {
                return name;
            }
        }
        StringBuilder name = new StringBuilder(source.name());
        while (source.take(".")) {
            name.append('.').append(source.name());
        }
        return name.toString();
    }

    private Type fields(int depth) {
        Map<String, Type> fields = new LinkedHashMap<>();
        if (!source.sees(">")) {
            do {
                String name = source.sees("`") ? source.name() : source.words();
                source.expect(":");
                fields.put(name, type(depth));
            } while (source.take(","));
        }
        return closed(new Type.ContextOf(fields));
    }

    private Type closed(Type type) {
        source.expect(">");
        return type;
    }
}
