package dev.sluice.internal.format.foreign;

import java.util.Set;
import java.util.regex.Pattern;

/** Writes pieces of FEEL. */
public final class FeelText {
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
    private static final Set<String> RESERVED = Set.of(
            "null",
            "true",
            "false",
            "function",
            "if",
            "then",
            "else",
            "for",
            "in",
            "return",
            "some",
            "every",
            "satisfies",
            "and",
            "or",
            "not",
            "between",
            "instance",
            "of",
            "external");

    private FeelText() {}

    public static String variable(String name) {
        if (WORD.matcher(name).matches() && !RESERVED.contains(name)) {
            return name;
        }
        return name.contains("`") ? "get value(variables(), " + text(name) + ")" : "`" + name + "`";
    }

    public static String text(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                + '"';
    }

    /** A value of a flow that stands for exactly this text. */
    public static String literal(String text) {
        return text.startsWith("=") ? "= " + text(text) : text;
    }
}
