package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.TextBuilder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/** Functions on regular expressions. The matcher reads its text through the budget, so backtracking is paid for. */
final class PatternFunctions {
    private static final int STEPS_PER_PATTERN_CHARACTER = 4;
    private static final int BYTES_PER_PATTERN_CHARACTER = 128;

    static final List<Builtin> ALL = List.of(
            new Builtin(
                    "matches(input, pattern, flags?)",
                    in -> matcher(in, in.textOr(2, "")).find()),
            new Builtin("replace(input, pattern, replacement, flags?)", PatternFunctions::replace),
            new Builtin("split(string, delimiter)", PatternFunctions::split),
            new Builtin("extract(input, pattern)", PatternFunctions::extract));

    private PatternFunctions() {}

    /** The first two arguments are the input and the pattern. */
    private static Matcher matcher(Arguments in, String flags) {
        String input = in.text(0);
        String pattern = in.text(1);
        // Compiling cannot be stopped, and for nested groups takes time in the square of the length.
        in.budget()
                .steps((STEPS_PER_PATTERN_CHARACTER + pattern.length() / 1_024L) * pattern.length() + flags.length());
        in.budget().hold((long) BYTES_PER_PATTERN_CHARACTER * pattern.length());
        PatternTranslation translation = new PatternTranslation(pattern, flags);
        return translation
                .compile()
                .matcher(new Metered(input, in.budget(), translation.stepsPerRead(), 1 + pattern.length() / 256))
                .useTransparentBounds(true);
    }

    private static String replace(Arguments in) {
        String input = in.text(0);
        String flags = in.textOr(3, "");
        String replacement = flags.contains("q") ? Matcher.quoteReplacement(in.text(2)) : in.text(2);
        in.budget().scan(replacement.length());
        long references = replacement.chars().filter(c -> c == '$').count();
        Matcher matcher = matcher(in, flags);
        TextBuilder result = new TextBuilder(in.budget());
        int copied = 0;
        while (matcher.find()) {
            long mark = in.budget().mark();
            in.budget().steps(replacement.length() + references * matcher.groupCount());
            in.budget()
                    .text(matcher.start()
                            - copied
                            + replacement.length()
                            + references * longestGroup(matcher, references));
            StringBuilder piece = new StringBuilder();
            matcher.appendReplacement(piece, replacement);
            in.budget().settle(mark, null);
            result.add(piece);
            copied = matcher.end();
        }
        return result.add(input, copied, input.length()).build();
    }

    /** A group within a lookahead can be longer than the match. */
    private static long longestGroup(Matcher matcher, long references) {
        return IntStream.rangeClosed(0, references == 0 ? 0 : matcher.groupCount())
                .map(group -> matcher.end(group) - matcher.start(group))
                .max()
                .orElse(0);
    }

    private static List<String> split(Arguments in) {
        Matcher matcher = matcher(in, "");
        List<String> parts = in.budget().list(0);
        int from = 0;
        while (matcher.find()) {
            // An empty match at the very start parts nothing.
            if (matcher.end() > 0) {
                addPart(in, parts, from, matcher.start());
                from = matcher.end();
            }
        }
        addPart(in, parts, from, in.text(0).length());
        return parts;
    }

    private static List<String> extract(Arguments in) {
        Matcher matcher = matcher(in, "");
        List<String> parts = in.budget().list(0);
        while (matcher.find()) {
            addPart(in, parts, matcher.start(), matcher.end());
        }
        return parts;
    }

    private static void addPart(Arguments in, List<String> parts, int from, int to) {
        in.budget().text(to - from);
        in.budget().add(parts, in.text(0).substring(from, to));
    }

    /** The matcher asks for the length at each lookahead, which is how {@link PatternTranslation} makes it report. */
    private record Metered(String text, Budget budget, int stepsPerRead, int stepsPerReport) implements CharSequence {
        @Override
        public char charAt(int index) {
            budget.steps(stepsPerRead);
            return text.charAt(index);
        }

        @Override
        public int length() {
            budget.steps(stepsPerReport);
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
