package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Texts;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Rewrites one of FEEL's regular expressions, which are XPath's, for the JDK's matcher. What only the JDK knows is
 * passed on. A pattern such as {@code (|)(|)(|)} backtracks without reading any text, so each part that can match
 * nothing gets an empty lookahead, at which the matcher reports to the budget.
 */
final class PatternTranslation {
    private static final String REPORT = "(?=)";
    private static final String NAME_START = "\\p{L}_:";
    private static final String NAME_PART = NAME_START + "\\p{Nd}\\p{M}.\\-";
    private static final Pattern GROUP_OPENING = Pattern.compile("\\((?:\\?(?:[=!>]|<[=!]|<\\w+>|[a-zA-Z-]*[:)]))?");
    private static final Pattern CAPITALS = Pattern.compile("[A-Z]-[A-Z]");
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:[pPxN]\\{[^}]{0,99}+}|b\\{g}|k<\\w+>|c[A-Z]|.)", Pattern.DOTALL);
    /** The JDK prepares a pattern that is one literal in time that grows with its square. */
    private static final int LONG_LITERAL = 256;

    private final String source;
    private final int flags;
    private final StringBuilder out = new StringBuilder();
    private boolean multiline;
    private boolean ignoresSpaces;
    private boolean afterAtom;
    private int at;
    private int longestClass;
    private int highestReference;

    PatternTranslation(String pattern, String letters) {
        this.flags = letters.chars().map(PatternTranslation::flag).reduce(0, (a, b) -> a | b);
        this.multiline = letters.contains("m");
        this.source = letters.contains("q")
                ? Pattern.quote(pattern)
                : letters.contains("x") ? withoutSpaces(pattern) : pattern;
        out.append(source.length() > LONG_LITERAL ? "(?:)" : "");
        while (at < source.length()) {
            translateNext();
        }
    }

    Pattern compile() {
        try {
            Pattern pattern = Pattern.compile(out.toString(), flags);
            if (highestReference > pattern.matcher("").groupCount()) {
                throw new FeelFailure("The pattern refers to group " + highestReference + ", which it does not have");
            }
            return pattern;
        } catch (PatternSyntaxException e) {
            throw new FeelFailure(Texts.describe(source) + " is not a pattern: " + e.getDescription());
        }
    }

    /** A character is tried against the members of a class one by one. */
    int stepsPerRead() {
        return 1 + longestClass / 32;
    }

    private void translateNext() {
        char next = source.charAt(at);
        boolean wasAfterAtom = afterAtom;
        afterAtom = "(|?*+{".indexOf(next) < 0 && (wasAfterAtom || !(ignoresSpaces && Character.isWhitespace(next)));
        switch (next) {
            case '\\' -> escape(false);
            case '[' -> {
                int from = at;
                characterClass();
                longestClass = Math.max(longestClass, at - from);
            }
            case '(' -> {
                String opening = take(GROUP_OPENING);
                multiline |= !opening.contains("<") && opening.contains("m");
                ignoresSpaces |= !opening.contains("<") && opening.contains("x");
                out.append(opening);
            }
            case '{' -> {
                int end = source.indexOf('}', at) < 0 ? source.length() : source.indexOf('}', at) + 1;
                // The JDK lets a count repeat nothing at all.
                out.append(wasAfterAtom ? "" : "(?:" + REPORT + ")").append(source, at, end);
                at = end;
            }
            default -> {
                at++;
                switch (next) {
                    case ')' -> out.append(REPORT).append(')');
                    case '^' -> reporting("^");
                    case '$' -> reporting(multiline ? "$" : "\\z");
                    default -> out.append(next);
                }
            }
        }
    }

    private void reporting(String mayBeEmpty) {
        out.append("(?:").append(mayBeEmpty).append(REPORT).append(')');
    }

    private void escape(boolean inClass) {
        String escape = take(ESCAPE);
        char letter = escape.charAt(1);
        if (letter == 'Q') {
            int end = source.indexOf("\\E", at);
            source.substring(at, end < 0 ? source.length() : end)
                    .codePoints()
                    .forEach(point -> out.append("\\x{")
                            .append(Integer.toHexString(point))
                            .append('}'));
            afterAtom = end != at;
            at = end < 0 ? source.length() : end + 2;
        } else if (!inClass && letter >= '1' && letter <= '9') {
            highestReference = Math.max(highestReference, letter - '0');
            boolean twoDigits = at < source.length() && Character.isDigit(source.charAt(at));
            reporting(twoDigits ? escape + source.charAt(at++) : escape);
        } else if (!inClass && "AbBGkzZ".indexOf(letter) >= 0) {
            reporting(escape);
        } else {
            out.append(
                    switch (escape) {
                        case "\\i" -> "[" + NAME_START + "]";
                        case "\\I" -> "[^" + NAME_START + "]";
                        case "\\c" -> "[" + NAME_PART + "]";
                        case "\\C" -> "[^" + NAME_PART + "]";
                        default -> escape.startsWith("{Is", 2) ? property(escape) : escape;
                    });
        }
    }

    /** XPath names a block of Unicode as the JDK names a script. */
    private static String property(String escape) {
        try {
            return Pattern.compile(escape).pattern();
        } catch (PatternSyntaxException notTheJdks) {
            return escape.replace("{Is", "{In");
        }
    }

    /** {@code [a-z-[aeiou]]} is the letters less the vowels. */
    private void characterClass() {
        int start = out.length();
        int first = source.startsWith("[^", at) ? at + 2 : at + 1;
        out.append(source, at, first);
        at = first;
        while (at < source.length() && (source.charAt(at) != ']' || at == first)) {
            if (at > first && source.startsWith("-[", at)) {
                at++;
                out.insert(start, '[').append("]&&[^");
                characterClass();
                out.append(']');
            } else if (source.charAt(at) == '[') {
                characterClass();
            } else if (source.charAt(at) == '\\') {
                escape(true);
            } else if ((flags & Pattern.CASE_INSENSITIVE) != 0
                    && CAPITALS.matcher(source).region(at, source.length()).lookingAt()) {
                // The JDK finds a letter's other forms, such as the Kelvin sign, only from its lower case.
                out.append(take(CAPITALS).toLowerCase(Locale.ROOT));
            } else {
                out.append(source.charAt(at++));
            }
        }
        if (at < source.length()) {
            out.append(source.charAt(at++));
        }
    }

    private String take(Pattern token) {
        Matcher matcher = token.matcher(source).region(at, source.length());
        if (!matcher.lookingAt()) {
            throw new FeelFailure(Texts.describe(source) + " is not a pattern: it ends with a backslash");
        }
        at = matcher.end();
        return matcher.group();
    }

    /** Spaces count only within a class. A {@code #} begins a comment if the end of a line follows to end it. */
    private static String withoutSpaces(String pattern) {
        StringBuilder kept = new StringBuilder();
        int lastLineEnd = pattern.lastIndexOf('\n');
        int classes = 0;
        boolean escaped = false;
        boolean inComment = false;
        for (int i = 0; i < pattern.length(); i++) {
            char next = pattern.charAt(i);
            inComment = inComment ? next != '\n' : next == '#' && !escaped && classes == 0 && i < lastLineEnd;
            if (!inComment && (classes > 0 || " \t\r\n".indexOf(next) < 0)) {
                kept.append(next);
                classes += escaped ? 0 : next == '[' ? 1 : next == ']' && classes > 0 ? -1 : 0;
                escaped = !escaped && next == '\\';
            }
        }
        return kept.toString();
    }

    private static int flag(int letter) {
        return switch (letter) {
            case 'i' -> Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
            case 's' -> Pattern.DOTALL;
            case 'm' -> Pattern.MULTILINE;
            case 'x', 'q' -> 0;
            default ->
                throw new FeelFailure(
                        "The flags of a pattern are i, s, m, x and q, but found '" + Character.toString(letter) + "'");
        };
    }
}
