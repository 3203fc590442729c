package dev.sluice.internal.expression;

import dev.sluice.internal.json.Json;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value with no expression in it. */
final class Literal implements Value {
    private final @Nullable Object value;
    private final @Nullable Span span;

    Literal(@Nullable Object value) {
        this.value = value;
        this.span = value instanceof String text ? asSpan(text) : null;
    }

    private static @Nullable Span asSpan(String text) {
        try {
            return !text.isEmpty() && Character.isDigit(text.charAt(0)) ? Span.parseAny(text) : null;
        } catch (IllegalArgumentException notADuration) {
            return null;
        }
    }

    /** The duration that it spells, if that was plain to see: timers are armed too often to parse it each time. */
    @Nullable
    Span span() {
        return span;
    }

    @Override
    public @Nullable Object evaluate(Scope scope) {
        return value;
    }

    @Override
    public boolean isLiteral() {
        return true;
    }

    @Override
    public String text() {
        return value instanceof String text ? text : Json.write(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Literal literal && Objects.equals(value, literal.value);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(value);
    }

    @Override
    public String toString() {
        return text();
    }
}
