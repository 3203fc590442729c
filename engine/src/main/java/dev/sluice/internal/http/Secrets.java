package dev.sluice.internal.http;

import dev.sluice.internal.json.PercentEncoding;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The secrets that one attempt has used. A server may echo them, so they are taken out of all that is kept of it. */
final class Secrets {
    /** A shorter word of a secret could be in any text by chance. */
    private static final int SHORTEST_PART = 8;

    private final Map<String, String> known;
    private final Predicate<String> isGranted;
    /** Longest first, so that a whole secret is named before a part of it. */
    private final Map<String, String> labels =
            new TreeMap<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** The node lacks one, or the flow may not use it. */
    static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unknown(String message) {
            super(message, null, false, false);
        }
    }

    Secrets(Map<String, String> known, Predicate<String> isGranted) {
        this.known = known;
        this.isGranted = isGranted;
    }

    /** Without the end of a line, which a secret has if it was read from a file. */
    String use(String name) {
        if (!isGranted.test(name)) {
            throw new Unknown("No secret named " + name + " is granted to this flow");
        }
        String value = known.get(name);
        if (value == null) {
            throw new Unknown("This node has no secret named " + name);
        }
        return note(value.strip(), "[secret " + name + "]");
    }

    String note(String value, String label) {
        // Of `Bearer abc`, a server may echo only `abc`.
        String lastWord = value.substring(value.lastIndexOf(' ') + 1);
        for (String form : lastWord.length() < SHORTEST_PART ? List.of(value) : List.of(value, lastWord)) {
            if (!form.isEmpty()) {
                labels.put(form, label);
                labels.put(PercentEncoding.of(form), label);
            }
        }
        return value;
    }

    String hide(String text) {
        if (labels.keySet().stream().noneMatch(text::contains)) {
            return text;
        }
        return Pattern.compile(labels.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|")))
                .matcher(text)
                .replaceAll(secret -> Matcher.quoteReplacement(Objects.requireNonNull(labels.get(secret.group()))));
    }

    /** JSON can spell a secret with escapes, which show only once it is parsed. */
    @Nullable
    Object hideWithin(@Nullable Object value) {
        if (labels.isEmpty()) {
            return value;
        }
        return switch (value) {
            case String text -> hide(text);
            case List<?> items -> items.stream().map(this::hideWithin).toList();
            case Map<?, ?> fields -> {
                Map<String, @Nullable Object> shown = new LinkedHashMap<>();
                fields.forEach((name, field) -> shown.put(hide(String.valueOf(name)), hideWithin(field)));
                yield shown;
            }
            case null, default -> value;
        };
    }
}
