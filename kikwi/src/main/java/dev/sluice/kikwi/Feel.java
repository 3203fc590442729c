package dev.sluice.kikwi;

import dev.sluice.internal.format.document.Place;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes pieces of FEEL. */
final class Feel {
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

    private Feel() {}

    /** Reads the variable that a field names. */
    static String variable(Place field) {
        String name = Read.text(field);
        if (name.isEmpty()) {
            field.refuse("The name of a variable is missing");
        }
        return variable(name);
    }

    static String variable(String name) {
        if (WORD.matcher(name).matches() && !RESERVED.contains(name)) {
            return name;
        }
        return name.contains("`") ? "get value(variables(), " + text(name) + ")" : "`" + name + "`";
    }

    static String text(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                + '"';
    }

    /** A value of a flow that stands for exactly this text. */
    static String literal(String text) {
        return text.startsWith("=") ? "= " + text(text) : text;
    }
}
