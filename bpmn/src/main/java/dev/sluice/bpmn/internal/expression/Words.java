package dev.sluice.bpmn.internal.expression;

import java.util.Comparator;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds names in the text of expressions, outside their quoted text. */
public final class Words {
    private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`";
    private static final Pattern QUOTED_TEXT = Pattern.compile(QUOTED);
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*+");

    private Words() {}

    /** Every word, also those in quotes, since {@code getVariable("a")} reads a variable too. */
    public static Stream<String> in(String text) {
        return WORD.matcher(text).results().map(MatchResult::group);
    }

    public static String withoutQuoted(String feel) {
        return QUOTED_TEXT.matcher(feel).replaceAll("");
    }

    /** Replaces whole names that follow no dot. Of two that begin alike, the longer is taken. */
    public static String replace(String feel, Map<String, String> byName) {
        String names = byName.keySet().stream()
                .filter(feel::contains)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        if (names.isEmpty()) {
            return feel;
        }
        return Pattern.compile(QUOTED + "|(?<![\\p{L}\\p{N}_]|[^.]\\.)(?:" + names + ")(?![\\p{L}\\p{N}_])")
                .matcher(feel)
                .replaceAll(found -> Matcher.quoteReplacement(byName.getOrDefault(found.group(), found.group())));
    }
}
