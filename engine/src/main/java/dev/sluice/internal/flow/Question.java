package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import dev.sluice.internal.form.Form;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a step asks of a person, and of whom.
 *
 * @param description unless that is an expression, which is then the {@code wording}
 */
public record Question(
        @Nullable String name,
        @Nullable String description,
        @Nullable Value wording,
        @Nullable Form form,
        @Nullable Value candidates,
        @Nullable Value due) {

    private static final Pattern YEAR = Pattern.compile("\\s*\\d{4}-");

    public boolean isGuarded() {
        return form != null || candidates != null;
    }

    /** Tells a date from a duration. */
    public static boolean isMoment(String due) {
        return YEAR.matcher(due).lookingAt();
    }
}
