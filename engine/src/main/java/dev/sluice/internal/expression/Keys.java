package dev.sluice.internal.expression;

import dev.sluice.Limits;
import dev.sluice.internal.json.Numbers;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Correlation and business keys, and the rule that they share with ids and names. */
public final class Keys {
    private Keys() {}

    /**
     * Gives text as it is and a number as its plain digits, so that 42, 42.0 and "42" match. The length is left to
     * {@link #check}.
     *
     * @throws IllegalArgumentException for any other value, and for text that is empty or that a store cannot hold
     */
    public static String of(@Nullable Object textOrNumber) {
        return switch (textOrNumber) {
            case String text -> storable(text);
            case Number number -> Numbers.decimal(number).stripTrailingZeros().toPlainString();
            case null, default ->
                throw new IllegalArgumentException(
                        "A key must be text or a number, but is " + Wording.describe(textOrNumber));
        };
    }

    /** Gives back a key, id or name, or throws {@link IllegalArgumentException} with the reason that it cannot be one. */
    public static String check(String name, Limits limits) {
        int limit = limits.get(Limits.Name.NAME_BYTES);
        if (storable(name).getBytes(StandardCharsets.UTF_8).length > limit) {
            throw new IllegalArgumentException(
                    "A key or name may have at most " + limit + " bytes (the limit NAME_BYTES)");
        }
        return name;
    }

    private static String storable(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("A key or name cannot be empty");
        }
        if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException("A key or name cannot contain U+0000 or half of a surrogate pair");
        }
        return text;
    }
}
