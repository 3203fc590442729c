package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.value.Arithmetic;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What can be told of an expression without running it. */
public final class Analysis {
    private Analysis() {}

    /** The names that can only be variables. A name in a filter may be a field of the items, and is left out. */
    public static Set<String> variables(Expr tree) {
        Set<String> read = new LinkedHashSet<>();
        Set<String> own = new HashSet<>(Set.of(Expr.INPUT));
        collect(tree, read, own);
        read.removeAll(own);
        return read;
    }

    private static void collect(Expr expr, Set<String> read, Set<String> own) {
        switch (expr) {
            case Expr.Name name -> read.add(name.name());
            case Expr.ContextOf context ->
                context.entries().forEach(entry -> {
                    // `{a: a}` reads the variable.
                    if (!entry.value().equals(new Expr.Name(entry.name()))) {
                        own.add(entry.name());
                    }
                });
            case Expr.Lambda function -> own.addAll(function.parameters());
            case Expr.Quantified loop -> loop.iterations().forEach(each -> own.add(each.name()));
            case Expr.For loop -> {
                own.add("partial");
                loop.iterations().forEach(each -> own.add(each.name()));
            }
            default -> {}
        }
        List<Expr> children = expr instanceof Expr.Filter filter ? List.of(filter.list()) : expr.children();
        children.forEach(child -> collect(child, read, own));
    }

    /** Whether it joins text to which a variable can add any character. What comes first is taken for the base. */
    public static boolean joinsUnencoded(Expr tree) {
        return switch (tree) {
            case Expr.Computation sum
            when sum.operator() == Arithmetic.ADD -> joinsUnencoded(sum.left()) || isUnencoded(sum.right());
            case Expr.If choice -> joinsUnencoded(choice.then()) || joinsUnencoded(choice.otherwise());
            case Expr.Call call
            when call.function().equals("string join")
                    && call.builtin() != null
                    && call.arguments().getFirst() instanceof Expr.ListOf parts ->
                parts.items().stream().skip(1).anyMatch(Analysis::isUnencoded);
            default -> false;
        };
    }

    /** The text that its value is sure to begin with. */
    public static String constantStart(Expr tree) {
        return switch (tree) {
            case Expr.Constant constant when constant.value() instanceof String text -> text;
            case Expr.Computation sum when sum.operator() == Arithmetic.ADD -> constantStart(sum.left());
            default -> "";
        };
    }

    private static boolean isUnencoded(Expr part) {
        return switch (part) {
            case Expr.Name name -> true;
            case Expr.Call call when call.function().equals("url encode") -> false;
            case Expr.Call call when call.function().equals("business key") -> true;
            case Expr.If choice -> isUnencoded(choice.then()) || isUnencoded(choice.otherwise());
            default -> part.children().stream().anyMatch(Analysis::isUnencoded);
        };
    }
}
