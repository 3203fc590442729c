package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.function.Builtin;
import dev.sluice.internal.expression.feel.function.Library;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An expression that has been read and checked.
 *
 * @param newForm the first thing in it that release 0.1.0 would refuse or misread
 * @param doubts what is allowed, but can hardly be meant
 */
public record Syntax(Expr tree, @Nullable String newForm, List<String> doubts) {
    static final int MOST_NESTING = 200;
    static final String TOO_DEEP = "it is nested too deeply; compute its parts in a set step";

    /** A chain such as {@code 1 + 2 + 3} has no nesting, but makes a tree as deep as it is long. */
    private static final int MOST_DEPTH = 300;

    /** Throws {@link FeelFailure} if the text is malformed or calls a function that does not exist. */
    public static Syntax parse(String text) {
        if (text.isBlank()) {
            throw new FeelFailure("nothing follows the =");
        }
        Source strict = new Source(text, false, new Notes());
        try {
            return read(strict);
        } catch (Source.Mismatch | FeelFailure fault) {
            // Flows have been published in which `some` is a variable, or `a order` stands for `a or der`.
            Source loose = new Source(text, true, new Notes());
            try {
                return read(loose);
            } catch (Source.Mismatch | FeelFailure alsoLoosely) {
                throw fault instanceof FeelFailure failure ? failure : unreadable(strict.unread(), text);
            }
        }
    }

    private static Syntax read(Source source) {
        Notes notes = source.notes();
        Expr tree;
        try {
            tree = new Parser(source, notes).expression();
        } catch (StackOverflowError e) {
            throw new FeelFailure(TOO_DEEP);
        }
        if (source.peek() >= 0) {
            throw source.mismatch();
        }
        check(tree, false, 0, notes);
        return notes.of(tree);
    }

    static void checkDepth(int depth) {
        if (depth > MOST_DEPTH) {
            throw new FeelFailure(TOO_DEEP);
        }
    }

    private static void check(Expr expr, boolean takesRange, int depth, Notes notes) {
        checkDepth(depth);
        if (Parser.isRange(expr) && !takesRange) {
            notes.usesNew("a range as a value");
        }
        if (expr instanceof Expr.Call call && !notes.isDeclared(call.function())) {
            checkCall(call, notes);
        }
        List<Expr> children = expr.children();
        for (int i = 0; i < children.size(); i++) {
            Expr child = children.get(i);
            boolean isArgument =
                    child instanceof Expr.Interval && (expr instanceof Expr.Call || expr instanceof Expr.Invocation);
            check(child, isArgument || (expr instanceof Expr.In && i > 0), depth + 1, notes);
        }
    }

    private static void checkCall(Expr.Call call, Notes notes) {
        List<Builtin> forms = Library.forms(call.function());
        if (call.builtin() == null) {
            throw new FeelFailure(
                    forms.isEmpty()
                            ? "there is no function " + call.function() + "()"
                            : forms.stream()
                                    .map(Builtin::describe)
                                    .collect(Collectors.joining(" or ", call.function() + " takes ", "")));
        }
        if (call.builtin().isNew(call.names())) {
            notes.usesNew(call.function() + "()");
        }
    }

    private static FeelFailure unreadable(String rest, String text) {
        String hint = "";
        if (text.contains("==") || text.contains("&&") || text.contains("||")) {
            hint = "; FEEL writes =, and, or";
        } else if (text.chars().anyMatch(c -> "'‘’“”".indexOf(c) >= 0)) {
            hint = "; FEEL puts text in straight double quotes";
        }
        return new FeelFailure(
                (rest.isEmpty() ? "it ends too soon" : "it cannot be read from `" + rest + "` on") + hint);
    }
}
