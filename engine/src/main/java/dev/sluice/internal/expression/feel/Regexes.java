package dev.sluice.internal.expression.feel;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.camunda.feel.syntaxtree.Val;

/** FEEL's functions on regular expressions, over text that charges the budget for each character that is read. */
final class Regexes {
    private final Budget budget;

    Regexes(Budget budget) {
        this.budget = budget;
    }

    /** The first two arguments are the input and the pattern. */
    Val call(String function, List<String> arguments) {
        int flagsAt = function.equals("replace") ? 3 : 2;
        Pattern pattern =
                Pattern.compile(arguments.get(1), arguments.size() > flagsAt ? flags(arguments.get(flagsAt)) : 0);
        CharSequence input = new Metered(arguments.get(0));
        return Vals.of(
                switch (function) {
                    case "matches" -> pattern.matcher(input).find();
                    case "split" -> List.of(pattern.split(input, -1));
                    case "extract" ->
                        pattern.matcher(input).results().map(MatchResult::group).toList();
                    default -> replace(pattern.matcher(input), arguments.get(2));
                });
    }

    private String replace(Matcher matcher, String replacement) {
        long references = replacement.chars().filter(c -> c == '$').count();
        StringBuilder result = new StringBuilder();
        while (matcher.find()) {
            budget.checkSize(result.length() + references * (matcher.end() - matcher.start()));
            matcher.appendReplacement(result, replacement);
        }
        return matcher.appendTail(result).toString();
    }

    private static int flags(String letters) {
        return letters.chars()
                .map(letter -> switch (letter) {
                    case 'i' -> Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
                    case 's' -> Pattern.DOTALL;
                    case 'm' -> Pattern.MULTILINE;
                    case 'x' -> Pattern.COMMENTS;
                    default ->
                        throw new FeelFailure("The flags of a pattern are i, s, m and x, but found '" + letters + "'");
                })
                .reduce(0, (a, b) -> a | b);
    }

    private final class Metered implements CharSequence {
        private final String text;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            budget.step();
            return text.charAt(index);
        }

        @Override
        public int length() {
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
