package dev.sluice.bpmn.internal.expression;

import dev.sluice.internal.format.foreign.FeelText;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A piece of FEEL, and what is known of its value. {@code literal} is the text of a constant. */
record Term(
        String feel, Sort type, Binding binding, @Nullable String literal) {
    enum Sort {
        BOOLEAN,
        NUMBER,
        TEXT,
        NULL,
        MOMENT,
        ANY
    }

    /** How tightly it holds together, loosest first. */
    enum Binding {
        IF,
        OR,
        AND,
        COMPARISON,
        SUM,
        PRODUCT,
        ATOM
    }

    static final Term NULL = atom("null", Sort.NULL);

    Term(String feel, Sort type, Binding binding) {
        this(feel, type, binding, null);
    }

    static Term atom(String feel, Sort type) {
        return new Term(feel, type, Binding.ATOM);
    }

    static Term text(String text) {
        return new Term(FeelText.text(text), Sort.TEXT, Binding.ATOM, text);
    }

    static Term constant(String text, Sort type) {
        return new Term(text, type, Binding.ATOM, text);
    }

    static Term call(String function, Sort type, Term... arguments) {
        return atom(Stream.of(arguments).map(Term::feel).collect(Collectors.joining(", ", function + "(", ")")), type);
    }

    static Term choice(Term condition, Term then, Term otherwise) {
        return new Term(
                "if " + condition.feel + " then " + then.within(Binding.OR) + " else " + otherwise.feel,
                then.type == otherwise.type ? then.type : Sort.ANY,
                Binding.IF);
    }

    /** In brackets, if it would fall apart among operators that bind so tightly. */
    String within(Binding around) {
        return binding.compareTo(around) < 0 ? "(" + feel + ")" : feel;
    }

    Term and(Term other) {
        return infix("and", other, Sort.BOOLEAN, Binding.AND);
    }

    Term or(Term other) {
        return infix("or", other, Sort.BOOLEAN, Binding.OR);
    }

    Term compare(String operator, Term other) {
        return new Term(
                within(Binding.SUM) + " " + operator + " " + other.within(Binding.SUM),
                Sort.BOOLEAN,
                Binding.COMPARISON);
    }

    Term infix(String operator, Term other, Sort result, Binding level) {
        Binding right = level == Binding.SUM ? Binding.PRODUCT : level == Binding.PRODUCT ? Binding.ATOM : level;
        return new Term(within(level) + " " + operator + " " + other.within(right), result, level);
    }

    Term isA(String kind) {
        return new Term(within(Binding.ATOM) + " instance of " + kind, Sort.BOOLEAN, Binding.COMPARISON);
    }

    Term not() {
        return call("not", Sort.BOOLEAN, this);
    }

    Term field(String name) {
        return FeelText.variable(name).equals(name)
                ? atom(within(Binding.ATOM) + "." + name, Sort.ANY)
                : call("get value", Sort.ANY, this, text(name));
    }

    Term asBoolean() {
        return type == Sort.BOOLEAN ? this : call("to boolean", Sort.BOOLEAN, this);
    }

    Term asNumber() {
        return type == Sort.NUMBER ? this : call("to number", Sort.NUMBER, this);
    }

    Term asText() {
        return type == Sort.TEXT
                ? this
                : call(
                        "string",
                        Sort.TEXT,
                        type == Sort.ANY || type == Sort.NULL ? call("get or else", Sort.ANY, this, text("")) : this);
    }
}
