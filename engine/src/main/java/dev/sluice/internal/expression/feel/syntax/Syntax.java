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
 * @param newForm the first thing in it that release 0.1.0 would refuse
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

    static void check(Expr expr, boolean isOperand, int depth, Notes notes) {
        checkDepth(depth);
        if (Parser.isRange(expr) && isOperand) {
            notes.usesNew("a range as an operand");
        }
        if (expr instanceof Expr.Call call && !notes.isDeclared(call.function())) {
            checkCall(call, notes);
        }
        List<Expr> children = expr.children();
        for (int i = 0; i < children.size(); i++) {
            check(children.get(i), isOperand(expr, i, children.size()), depth + 1, notes);
        }
    }

    private static boolean isOperand(Expr parent, int place, int children) {
        return switch (parent) {
            case Expr.In in -> place == 0;
            case Expr.Filter filter -> place == 0;
            case Expr.For loop -> place < children - 1;
            case Expr.Quantified loop -> place < children - 1;
            case Expr.Compare compare -> true;
            case Expr.Between between -> true;
            case Expr.InstanceOf test -> true;
            case Expr.Path path -> true;
            case Expr.Computation computation -> true;
            case Expr.Negation negation -> true;
            default -> Parser.isRange(parent);
        };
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

    static FeelFailure unreadable(String rest, String text) {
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
