package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.function.Library;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Relation;
import dev.sluice.internal.expression.feel.value.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What FEEL's operators work on: literals, names, calls, and what follows them in brackets or after a point. */
final class Operands {
    private static final List<String> SPACED_PROPERTIES = List.of("time offset", "start included", "end included");

    /** Other functions' names have no reserved word. */
    private static final List<String> FUNCTIONS_WITH_KEYWORDS =
            List.of("date and time", "years and months duration", "get or else", "and", "or");

    private final Parser parser;
    private final Source source;
    private final Notes notes;
    private final Literals literals;
    /** In the end of an interval, a {@code [} may close that interval in place of opening a filter. */
    private int openIntervals;

    Operands(Parser parser, Source source, Notes notes) {
        this.parser = parser;
        this.source = source;
        this.notes = notes;
        this.literals = new Literals(source, notes);
    }

    Expr operand() {
        Expr operand = primary();
        for (Expr longer = suffixed(operand); longer != null; longer = suffixed(operand)) {
            operand = longer;
        }
        return operand;
    }

    private @Nullable Expr suffixed(Expr operand) {
        if (source.sees("[")) {
            return openIntervals > 0 ? source.attempt(() -> filter(operand)) : filter(operand);
        }
        if (source.sees("(")) {
            if (operand instanceof Expr.Constant) {
                throw new FeelFailure("only a function can be called");
            }
            if (!isQualifiedName(operand)) {
                notes.usesNew("a call of a function that has no name");
            }
            Arguments given = arguments();
            return new Expr.Invocation(operand, given.values, given.names);
        }
        return !source.sees("..") && source.take(".") ? new Expr.Path(operand, field()) : null;
    }

    private static boolean isQualifiedName(Expr expr) {
        Expr head = expr;
        while (head instanceof Expr.Path path) {
            head = path.of();
        }
        return expr instanceof Expr.Path && head instanceof Expr.Name;
    }

    private Expr filter(Expr list) {
        source.expect("[");
        Expr condition = parser.expression();
        source.expect("]");
        return new Expr.Filter(list, condition);
    }

    private String field() {
        for (String property : SPACED_PROPERTIES) {
            if (source.takeWord(property)) {
                if (!property.equals("time offset")) {
                    notes.usesNew("the property " + property);
                }
                return property;
            }
        }
        String spaced = notes.takeSpacedName(source);
        if (spaced != null || !Source.isNameStart(source.peek())) {
            return spaced == null ? source.name() : spaced;
        }
        String word = source.word();
        if (Source.isReserved(word)) {
            notes.usesNew("a field named " + word);
        }
        return checked(word);
    }

    private String checked(String word) {
        if (word.codePointCount(0, word.length()) < word.length()) {
            notes.usesNew("the name " + word);
        }
        return word;
    }

    private Expr primary() {
        int first = source.peek();
        if (Source.isNameStart(first) || first == '`') {
            return named();
        }
        Relation relation = parser.relation();
        if (relation != null) {
            if (!relation.isOrder()) {
                notes.usesNew("a test with " + relation.symbol());
            }
            return new Expr.Bound(relation, parser.nested(parser::sum));
        }
        return switch (first) {
            case '"' -> new Expr.Constant(literals.text());
            case '@' -> {
                source.expect("@");
                yield literals.temporal("@", source.quoted());
            }
            case '?' -> {
                source.expect("?");
                yield new Expr.Name(Expr.INPUT);
            }
            case '(' -> parenthesised();
            case '[' -> bracketed();
            case ']' -> backwardInterval();
            case '{' -> context();
            default -> literals.number();
        };
    }

    private Expr parenthesised() {
        source.expect("(");
        Expr inner = parser.expression();
        if (source.sees("..")) {
            return interval(false, inner);
        }
        source.expect(")");
        return inner;
    }

    private Expr bracketed() {
        source.expect("[");
        Expr first = source.sees("]") ? source.attempt(parser::expression) : parser.expression();
        if (first != null && source.sees("..")) {
            return interval(true, first);
        }
        List<Expr> items = new ArrayList<>();
        for (Expr item = first; item != null; item = source.take(",") ? parser.expression() : null) {
            items.add(item);
        }
        source.expect("]");
        return new Expr.ListOf(items);
    }

    private Expr backwardInterval() {
        source.expect("]");
        return interval(false, parser.nested(parser::sum));
    }

    private Expr interval(boolean startIncluded, Expr start) {
        source.expect("..");
        if (start instanceof Expr.If || start instanceof Expr.For || isCondition(start)) {
            notes.usesNew("an interval whose start is no sum");
        }
        Expr end;
        try {
            openIntervals++;
            end = parser.nested(parser::sum);
        } finally {
            openIntervals--;
        }
        boolean endIncluded = source.take("]");
        if (!endIncluded && !source.take("[")) {
            source.expect(")");
        }
        return new Expr.Interval(startIncluded, start, end, endIncluded);
    }

    private static boolean isCondition(Expr expr) {
        return expr instanceof Expr.Compare
                || expr instanceof Expr.Junction
                || expr instanceof Expr.In
                || expr instanceof Expr.Between
                || expr instanceof Expr.InstanceOf
                || expr instanceof Expr.Quantified;
    }

    private Expr context() {
        source.expect("{");
        List<Expr.Entry> entries = new ArrayList<>();
        if (!source.sees("}")) {
            do {
                String name = notes.declare(source.sees("\"") ? literals.text() : source.key());
                source.expect(":");
                entries.add(new Expr.Entry(name, parser.expression()));
            } while (source.take(","));
        }
        source.expect("}");
        return new Expr.ContextOf(entries);
    }

    private Expr named() {
        Expr control = source.isLoose() ? null : parser.control();
        if (control != null) {
            notes.usesNew("an if or a loop within an operation without brackets");
            return control;
        }
        if (source.takeWord("function")) {
            return lambda();
        }
        String function = functionName();
        if (function != null) {
            return call(function);
        }
        String spaced = notes.takeSpacedName(source);
        if (spaced != null) {
            return new Expr.Name(spaced);
        }
        if (source.takeWord("null")) {
            return new Expr.Constant(null);
        }
        boolean truth = source.takeWord("true");
        if (truth || source.takeWord("false")) {
            return new Expr.Constant(truth);
        }
        return new Expr.Name(source.sees("`") ? source.name() : checked(source.name()));
    }

    /** Reads a name if a bracket follows it. */
    private @Nullable String functionName() {
        int from = source.position();
        String name = FUNCTIONS_WITH_KEYWORDS.stream()
                .filter(source::takeWord)
                .findFirst()
                .orElseGet(() -> source.sees("`") ? source.name() : source.words());
        if (source.sees("(") && name.endsWith(" between") && !notes.isDeclared(name)) {
            notes.usesNew("a bracket after \"between\"");
        } else if (source.sees("(") && !name.isEmpty()) {
            return name;
        }
        source.rewind(from);
        return null;
    }

    private Expr call(String function) {
        Arguments given = arguments();
        if (Literals.makesTemporal(function)
                && given.names.isEmpty()
                && given.values.size() == 1
                && given.values.getFirst() instanceof Expr.Constant constant
                && constant.value() instanceof String text
                && given.beginsWithQuote) {
            return literals.temporal(function, text);
        }
        return new Expr.Call(
                function, given.values, given.names, Library.find(function, given.values.size(), given.names));
    }

    private record Arguments(List<Expr> values, List<String> names, boolean beginsWithQuote) {}

    private Arguments arguments() {
        source.expect("(");
        Arguments given = new Arguments(new ArrayList<>(), new ArrayList<>(), source.sees("\""));
        int from = source.position();
        boolean byName = !parameter().isEmpty() && source.sees(":");
        source.rewind(from);
        if (!source.sees(")")) {
            do {
                if (byName) {
                    given.names.add(parameter());
                    source.expect(":");
                }
                given.values.add(parser.expression());
            } while (source.take(","));
        }
        source.expect(")");
        return given;
    }

    private String parameter() {
        return source.sees("`") ? source.name() : source.words();
    }

    private Expr lambda() {
        source.expect("(");
        List<String> parameters = new ArrayList<>();
        List<Type> types = new ArrayList<>();
        if (!source.sees(")")) {
            do {
                parameters.add(notes.declare(parameter()));
                if (parameters.getLast().isEmpty()) {
                    throw source.mismatch();
                }
                boolean typed = source.take(":");
                types.add(typed ? new TypeParser(source, notes).type(0) : new Type.Any());
                if (typed) {
                    notes.usesNew("a parameter with a type");
                }
            } while (source.take(","));
        }
        source.expect(")");
        Expr body = parser.expression();
        if (body.equals(new Expr.Name("external")) && source.sees("{")) {
            throw new FeelFailure("external functions are not allowed");
        }
        return new Expr.Lambda(parameters, types, body);
    }
}
