package dev.sluice.internal.flow;

import dev.sluice.SluiceException;
import dev.sluice.internal.expression.Wording;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flows that a caller or a version is confined to.
 *
 * @param patterns of keys, in which {@code *} stands for any text; null if it is not confined
 */
public record Reach(@Nullable List<String> patterns) {
    public static final Reach ALL = new Reach(null);
    public static final Reach NONE = new Reach(List.of());

    private static final Pattern VALID = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}_*-]{1,200}");
    private static final int MOST_PATTERNS = 100;

    /** Refuses patterns that can hardly be meant. */
    public static Reach checked(@Nullable List<String> patterns) {
        if (patterns == null) {
            return ALL;
        }
        if (patterns.isEmpty() || patterns.size() > MOST_PATTERNS) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "Give 1 to " + MOST_PATTERNS + " patterns of flows, such as billing-*; there are "
                            + patterns.size());
        }
        for (String pattern : patterns) {
            if (!VALID.matcher(pattern).matches()) {
                throw new SluiceException(
                        SluiceException.Code.BAD_REQUEST,
                        Wording.quote(pattern)
                                + " is no pattern of flows, which has up to 200 letters, digits, -, _ and *");
            }
        }
        return new Reach(patterns.stream().distinct().sorted().toList());
    }

    public static boolean matches(String pattern, String text) {
        if (pattern.indexOf('*') < 0) {
            return pattern.equals(text);
        }
        String[] parts = pattern.split("\\*", -1);
        int matched = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            int found = text.indexOf(parts[i], matched);
            if (found < 0) {
                return false;
            }
            matched = found + parts[i].length();
        }
        String last = parts[parts.length - 1];
        return text.startsWith(parts[0]) && text.endsWith(last) && matched + last.length() <= text.length();
    }

    public boolean isConfined() {
        return patterns != null;
    }

    public boolean covers(String flow) {
        return patterns == null || patterns.stream().anyMatch(pattern -> matches(pattern, flow));
    }

    /** Whether it covers all that the other ever will. Only a {@code *} of its own matches one of the other's. */
    public boolean includes(Reach other) {
        return patterns == null
                || (other.patterns != null && other.patterns.stream().allMatch(this::covers));
    }

    /** This if it is within the other, and else the other. */
    public Reach within(Reach other) {
        return other.includes(this) ? this : other;
    }

    public Reach and(Reach other) {
        return patterns == null || other.patterns == null
                ? ALL
                : new Reach(Stream.concat(patterns.stream(), other.patterns.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    @Override
    public String toString() {
        return patterns == null ? "all flows" : String.join(", ", patterns);
    }
}
