package dev.sluice.internal.expression.feel;

import fastparse.IndexedParserInput;
import fastparse.Parsed;
import fastparse.ParsingRun;
import java.lang.reflect.Method;
import org.camunda.feel.impl.parser.FeelParser$;
import org.camunda.feel.syntaxtree.Exp;

/**
 * The library's grammar, over input that can be read only so often. On a mistake within nested brackets the grammar
 * backtracks for minutes, and its public entry point offers no way to stop it.
 */
final class MeteredParser extends IndexedParserInput {
    private static final long serialVersionUID = 1;
    private static final long READS = 2_000_000;
    private static final long READS_PER_CHARACTER = 500;
    private static final Method GRAMMAR = grammar();

    private long readsLeft;

    private MeteredParser(String text) {
        super(text);
        this.readsLeft = READS + READS_PER_CHARACTER * text.length();
    }

    static Parsed<Exp> parse(String text) {
        return Parsed.fromParsingRun(fastparse.package$.MODULE$.parseInputRaw(
                new MeteredParser(text), MeteredParser::fullExpression, false, 0, -1, null, true));
    }

    @Override
    public boolean isReachable(int index) {
        if (--readsLeft < 0) {
            throw new FeelFailure(
                    "it is too intricate to read; check its brackets, or compute its parts in a set step");
        }
        return super.isReachable(index);
    }

    @SuppressWarnings("unchecked") // The rule's declared type, which reflection loses.
    private static ParsingRun<Exp> fullExpression(ParsingRun<Object> run) {
        try {
            return (ParsingRun<Exp>) GRAMMAR.invoke(FeelParser$.MODULE$, run);
        } catch (ReflectiveOperationException e) {
            throw switch (e.getCause()) {
                case FeelFailure failure -> failure;
                case StackOverflowError overflow -> new FeelFailure(Syntax.TOO_DEEP);
                case RuntimeException malformed -> new FeelFailure(String.valueOf(malformed.getMessage()));
                case null, default -> new IllegalStateException(e);
            };
        }
    }

    private static Method grammar() {
        try {
            Method rule = FeelParser$.class.getDeclaredMethod("fullExpression", ParsingRun.class);
            rule.setAccessible(true);
            return rule;
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("This version of feel-engine is not the one that Sluice was built with", e);
        }
    }
}
