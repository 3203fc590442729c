package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.syntax.Expr.UnaryTest;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import java.util.List;

/**
 * What a cell of a decision table asks of its input: to pass one of the tests or, if {@code negated}, to fail them all.
 * So {@code -} is negated and has none.
 *
 * @param doubts what is allowed, but can hardly be meant
 */
public record UnaryTests(List<UnaryTest> tests, boolean negated, List<String> doubts) {
    public static final UnaryTests ANYTHING = new UnaryTests(List.of(), true, List.of());

    /** Throws {@link FeelFailure} if the text is malformed or calls a function that does not exist. */
    public static UnaryTests parse(String text) {
        Notes notes = new Notes();
        Source source = new Source(text, false, notes);
        Parser parser = new Parser(source, notes);
        if (source.peek() < 0 || text.replace('\u00a0', ' ').strip().equals("-")) {
            return ANYTHING;
        }
        try {
            List<UnaryTest> refused =
                    source.attempt(() -> source.takeKeyword("not") ? whole(parser.listedTests(), source) : null);
            List<UnaryTest> tests = refused == null ? whole(parser.tests(), source) : refused;
            tests.forEach(test -> Syntax.check(test.expr(), false, 0, notes));
            return new UnaryTests(tests.stream().map(UnaryTests::literally).toList(), refused != null, notes.doubts());
        } catch (Source.Mismatch e) {
            throw Syntax.unreadable(source.unread(), text);
        } catch (StackOverflowError e) {
            throw new FeelFailure(Syntax.TOO_DEEP);
        }
    }

    private static List<UnaryTest> whole(List<UnaryTest> tests, Source source) {
        if (source.peek() >= 0) {
            throw source.mismatch();
        }
        return tests;
    }

    /** After {@code in}, a bare {@code true} is a condition that every number passes. In a cell it is a value to equal. */
    private static UnaryTest literally(UnaryTest test) {
        return test.expr() instanceof Expr.Constant constant && constant.value() instanceof Boolean
                ? new UnaryTest(new Expr.ListOf(List.of(constant)), false)
                : test;
    }
}
