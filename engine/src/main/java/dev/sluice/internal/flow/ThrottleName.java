package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Wording;
import java.util.regex.Pattern;

/** What a throttle may be called. The name is part of queues' names, tokens and URLs, so it has few kinds of character. */
public final class ThrottleName {
    private static final Pattern VALID = Pattern.compile("[\\p{L}\\p{Nd}_-][\\p{L}\\p{M}\\p{Nd}_-]{0,63}");

    private ThrottleName() {}

    public static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    public static String refusal(String name) {
        return Wording.quote(name) + " cannot be a throttle's name, which has up to 64 letters, digits, - and _";
    }
}
