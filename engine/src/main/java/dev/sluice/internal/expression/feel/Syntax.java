package dev.sluice.internal.expression.feel;

import fastparse.Parsed;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.camunda.feel.syntaxtree.ConstNull$;
import org.camunda.feel.syntaxtree.Exp;
import org.camunda.feel.syntaxtree.FunctionDefinition;
import org.camunda.feel.syntaxtree.FunctionInvocation;
import org.camunda.feel.syntaxtree.FunctionParameters;
import org.camunda.feel.syntaxtree.JavaFunctionInvocation;
import org.camunda.feel.syntaxtree.NamedFunctionParameters;
import org.camunda.feel.syntaxtree.PositionalFunctionParameters;
import org.camunda.feel.syntaxtree.ValFunction;
import scala.Product;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Parses an expression, and refuses what could only fail later. */
final class Syntax {
    private static final int MAX_TREE_DEPTH = 200;
    static final String TOO_DEEP = "it is nested too deeply; compute its parts in a set step";
    private static final Pattern TEMPORAL_OR_TEXT =
            Pattern.compile("(\\b(?:date and time|date|time|duration)\\s*+\\(\\s*+#\\s*+\\)|@#)|#"
                    .replace("#", "\"(?:[^\"\\\\]++|\\\\.)*+\""));

    private final Set<String> ownNames = new HashSet<>();
    private final List<FunctionInvocation> calls = new ArrayList<>();

    private Syntax() {}

    static Exp parse(String text) {
        if (text.isBlank()) {
            throw new FeelFailure("nothing follows the =");
        }
        Exp tree = parseTree(text);
        checkTemporalLiterals(text);
        Syntax syntax = new Syntax();
        syntax.visit(tree, 0);
        syntax.calls.forEach(syntax::checkCall);
        return tree;
    }

    private static Exp parseTree(String text) {
        Parsed<Exp> parsed = MeteredParser.parse(text);
        if ((Object) parsed instanceof Parsed.Failure failure) {
            String rest =
                    text.substring(Math.min(failure.index(), text.length())).strip();
            throw new FeelFailure(
                    (rest.isEmpty() ? "it ends too soon" : "it cannot be read from `" + rest + "` on") + hint(text));
        }
        return parsed.get().value();
    }

    /** The parser reads a malformed one as null. */
    private static void checkTemporalLiterals(String text) {
        Matcher token = TEMPORAL_OR_TEXT.matcher(text);
        while (token.find()) {
            if (token.group(1) != null && parseTree(token.group(1)) instanceof ConstNull$) {
                throw new FeelFailure(token.group(1) + " is not in ISO 8601, as 2030-01-31T09:00:00Z and P5DT2H are");
            }
        }
    }

    private static String hint(String text) {
        if (text.contains("==") || text.contains("&&") || text.contains("||")) {
            return "; FEEL writes =, and, or";
        }
        return text.chars().anyMatch(c -> "'‘’“”".indexOf(c) >= 0) ? "; FEEL puts text in straight double quotes" : "";
    }

    private void visit(Object node, int depth) {
        if (depth > MAX_TREE_DEPTH) {
            throw new FeelFailure(TOO_DEEP);
        }
        switch (node) {
            case JavaFunctionInvocation external -> throw new FeelFailure("external functions are not allowed");
            case FunctionInvocation call -> calls.add(call);
            case FunctionDefinition function -> ownNames.addAll(CollectionConverters.asJava(function.parameters()));
            case Tuple2<?, ?> entry -> ownNames.add(String.valueOf(entry._1()));
            default -> {}
        }
        if (node instanceof scala.collection.Iterable<?> children) {
            CollectionConverters.asJava(children).forEach(child -> visit(child, depth + 1));
        } else if (node instanceof Product parent) {
            CollectionConverters.asJava(parent.productIterator()).forEachRemaining(child -> visit(child, depth + 1));
        }
    }

    private void checkCall(FunctionInvocation call) {
        List<ValFunction> forms = Functions.signatures(call.function());
        if (forms.stream().anyMatch(form -> accepts(form, call.params()))) {
            return;
        }
        if (ownNames.contains(call.function())) {
            return;
        }
        throw new FeelFailure(
                forms.isEmpty()
                        ? "there is no function " + call.function() + "()"
                        : forms.stream()
                                .map(form -> form.params().mkString("(", ", ", ")"))
                                .collect(Collectors.joining(" or ", call.function() + " takes ", "")));
    }

    private static boolean accepts(ValFunction form, FunctionParameters given) {
        if (given instanceof NamedFunctionParameters named) {
            return named.params().keySet().subsetOf(form.paramSet());
        }
        int count = ((PositionalFunctionParameters) given).params().size();
        return count == form.params().size()
                || (form.hasVarArgs() && count > form.params().size());
    }
}
