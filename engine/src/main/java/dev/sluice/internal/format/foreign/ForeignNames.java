package dev.sluice.internal.format.foreign;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes ids and variable names from another format's ids, which may be any text. */
public final class ForeignNames {
    private static final Pattern NOT_IN_ID = Pattern.compile("^\\p{M}|[^\\p{L}\\p{M}\\p{Nd}_-]+");
    private static final Pattern WORD = Pattern.compile("\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{Lo}\\p{Nd}]+");
    /** In characters, which leaves room for a suffix within the limit in bytes. */
    private static final int MAX_LENGTH = 120;

    private final Set<String> taken = new HashSet<>();

    public static String id(String text) {
        String id = NOT_IN_ID.matcher(text).replaceAll("-");
        return id.isEmpty()
                ? "-"
                : id.substring(0, id.offsetByCodePoints(0, Math.min(MAX_LENGTH, id.codePointCount(0, id.length()))));
    }

    /** RISK_GATEWAY and "answer" give riskGatewayAnswer. */
    public static String variable(String nodeId, String purpose) {
        StringBuilder name = new StringBuilder();
        WORD.matcher(id(nodeId) + " " + purpose)
                .results()
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .forEach(word -> {
                    int first = word.codePointAt(0);
                    name.appendCodePoint(name.isEmpty() ? first : Character.toUpperCase(first))
                            .append(word.substring(Character.charCount(first)));
                });
        return name.toString();
    }

    /** Gives the name, numbered if it has been given before. */
    public String claim(String name) {
        String free = name;
        for (int number = 2; !taken.add(free); number++) {
            free = name + "_" + number;
        }
        return free;
    }
}
