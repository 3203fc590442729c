package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.syntax.Expr.UnaryTest;
import dev.sluice.internal.expression.feel.value.Arithmetic;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Relation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** FEEL's operators, from those that bind most weakly down to {@link Operands}. */
final class Parser {
    private final Source source;
    private final Notes notes;
    private final Operands operands;
    private int nesting;

    Parser(Source source, Notes notes) {
        this.source = source;
        this.notes = notes;
        this.operands = new Operands(this, source, notes);
    }

    Expr expression() {
        return nested(() -> {
            Expr control = control();
            return control == null ? disjunction() : control;
        });
    }

    Expr nested(Supplier<Expr> rule) {
        try {
            if (++nesting > Syntax.MOST_NESTING) {
                throw new FeelFailure(Syntax.TOO_DEEP);
            }
            return rule.get();
        } finally {
            nesting--;
        }
    }

    /** A form that begins with a keyword and reaches as far as it can, or null. Read loosely, those may be names. */
    @Nullable
    Expr control() {
        int first = source.peek();
        if (first != 'i' && first != 'f' && first != 's' && first != 'e') {
            return null;
        }
        return source.isLoose() ? source.attempt(this::keywordForm) : keywordForm();
    }

    private @Nullable Expr keywordForm() {
        if (source.takeKeyword("if")) {
            if (source.sees("if") && !source.isLoose()) {
                notes.usesNew("a condition that begins with \"if\"");
            }
            Expr condition = expression();
            return new Expr.If(condition, after("then"), after("else"));
        }
        if (source.takeKeyword("for")) {
            return new Expr.For(iterations(), after("return"));
        }
        boolean some = source.takeKeyword("some");
        return some || source.takeKeyword("every") ? new Expr.Quantified(some, iterations(), after("satisfies")) : null;
    }

    private Expr after(String keyword) {
        source.expectKeyword(keyword);
        return expression();
    }

    private List<Expr.Iteration> iterations() {
        List<Expr.Iteration> iterations = new ArrayList<>();
        do {
            String name = notes.declare(source.name());
            source.expectKeyword("in");
            Expr first = nested(this::sum);
            Expr last = source.take("..") ? nested(this::sum) : null;
            if (last == null && (first instanceof Expr.Computation || first instanceof Expr.Negation)) {
                notes.usesNew("a loop over a computed value");
            }
            iterations.add(new Expr.Iteration(name, first, last));
        } while (source.take(","));
        return iterations;
    }

    private Expr disjunction() {
        Expr left = conjunction();
        while (source.takeKeyword("or")) {
            left = new Expr.Junction(true, left, conjunction());
        }
        return left;
    }

    private Expr conjunction() {
        Expr left = comparison();
        while (source.takeKeyword("and")) {
            left = new Expr.Junction(false, left, comparison());
        }
        return left;
    }

    private Expr comparison() {
        Expr left = sum();
        Expr compared = compared(left);
        if (compared == null) {
            return left;
        }
        // `a < b = true` has a meaning, and `1 < x < 3` has none.
        Expr again = source.sees("=") || source.sees("!=") || source.sees("in") ? compared(compared) : null;
        if (again != null) {
            notes.usesNew("a comparison of a comparison");
        }
        return again == null ? compared : again;
    }

    private @Nullable Expr compared(Expr left) {
        Relation relation = relation();
        if (relation != null) {
            return new Expr.Compare(relation, left, sum());
        }
        if (source.takeKeyword("between")) {
            Expr least = sum();
            source.expectKeyword("and");
            return new Expr.Between(left, least, sum());
        }
        if (source.takeKeyword("instance")) {
            source.expectKeyword("of");
            return new Expr.InstanceOf(left, new TypeParser(source, notes).type(0));
        }
        return source.takeKeyword("in") ? in(left) : null;
    }

    @Nullable
    Relation relation() {
        if ("<>=!".indexOf(source.peek()) >= 0 && !source.sees("==")) {
            for (Relation relation : Relation.values()) {
                if (source.take(relation.symbol())) {
                    return relation;
                }
            }
        }
        return null;
    }

    private Expr in(Expr value) {
        List<UnaryTest> listed = source.sees("(") ? source.attempt(this::listedTests) : null;
        if (listed != null) {
            return new Expr.In(value, listed);
        }
        int from = source.position();
        Expr control = control();
        Expr test = control == null ? nested(this::sum) : control;
        if (readsInput(test, 0) || (source.isLoose() && !isRange(test))) {
            source.rewind(from);
            test = expression();
        }
        return new Expr.In(value, List.of(unaryTest(test)));
    }

    List<UnaryTest> tests() {
        List<UnaryTest> tests = new ArrayList<>();
        do {
            tests.add(unaryTest(expression()));
        } while (source.take(","));
        return tests;
    }

    List<UnaryTest> listedTests() {
        source.expect("(");
        List<UnaryTest> tests = tests();
        source.expect(")");
        // The brackets were those of an operand.
        if (tests.size() == 1 && "+-*/.[<>".indexOf(source.peek()) >= 0 && !source.sees("..")) {
            throw source.mismatch();
        }
        return tests;
    }

    private UnaryTest unaryTest(Expr test) {
        Expr condition = isRange(test) ? test : onInput(test, 0);
        return new UnaryTest(condition, readsInput(condition, 0));
    }

    /** In a test such as {@code > 3 and < 9}, each range stands for the input being in it. */
    private static Expr onInput(Expr test, int depth) {
        Syntax.checkDepth(depth);
        return switch (test) {
            case Expr range
            when isRange(range) -> new Expr.In(new Expr.Name(Expr.INPUT), List.of(new UnaryTest(range, false)));
            case Expr.Junction both ->
                new Expr.Junction(both.decidedBy(), onInput(both.left(), depth + 1), onInput(both.right(), depth + 1));
            case Expr.If choice ->
                new Expr.If(
                        choice.condition(), onInput(choice.then(), depth + 1), onInput(choice.otherwise(), depth + 1));
            case Expr.Call not
            when not.function().equals("not") && not.arguments().size() == 1 ->
                new Expr.Call(
                        "not", List.of(onInput(not.arguments().getFirst(), depth + 1)), not.names(), not.builtin());
            default -> test;
        };
    }

    static boolean isRange(Expr expr) {
        return expr instanceof Expr.Interval || expr instanceof Expr.Bound;
    }

    /** Tests within it have an input of their own. */
    private static boolean readsInput(Expr expr, int depth) {
        Syntax.checkDepth(depth);
        return switch (expr) {
            case Expr.Name name -> name.name().equals(Expr.INPUT);
            case Expr.In in -> readsInput(in.value(), depth + 1);
            default -> expr.children().stream().anyMatch(child -> readsInput(child, depth + 1));
        };
    }

    Expr sum() {
        Expr left = product();
        while (true) {
            Arithmetic operator = source.take("+") ? Arithmetic.ADD : source.take("-") ? Arithmetic.SUBTRACT : null;
            if (operator == null) {
                return left;
            }
            left = new Expr.Computation(operator, left, product());
        }
    }

    private Expr product() {
        Expr left = power();
        while (true) {
            Arithmetic operator = source.take("*") ? Arithmetic.MULTIPLY : source.take("/") ? Arithmetic.DIVIDE : null;
            if (operator == null) {
                return left;
            }
            left = new Expr.Computation(operator, left, power());
        }
    }

    /** In FEEL it groups from the left, and binds more weakly than a minus sign. */
    private Expr power() {
        Expr left = negation();
        while (source.take("**")) {
            left = new Expr.Computation(Arithmetic.RAISE, left, negation());
        }
        return left;
    }

    private Expr negation() {
        if (!source.take("-")) {
            return operands.operand();
        }
        boolean twice = source.sees("-");
        Expr operand = twice ? nested(this::negation) : operands.operand();
        if (operand instanceof Expr.Constant constant && constant.value() instanceof BigDecimal number) {
            return new Expr.Constant(number.negate());
        }
        if (twice) {
            notes.usesNew("two minus signs");
        }
        return new Expr.Negation(operand);
    }
}
