package dev.sluice.internal.expression.feel.value;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of value. */
public enum Kind {
    NULL("Null"),
    BOOLEAN("boolean"),
    NUMBER("number"),
    STRING("string"),
    DATE("date"),
    TIME("time"),
    DATE_TIME("date and time"),
    MONTHS("years and months duration"),
    DURATION("days and time duration"),
    LIST("list"),
    CONTEXT("context"),
    RANGE("range"),
    FUNCTION("function");

    private final String typeName;

    Kind(String typeName) {
        this.typeName = typeName;
    }

    /** As {@code instance of} has it. */
    public String typeName() {
        return typeName;
    }

    public static Kind of(@Nullable Object value) {
        return switch (value) {
            case null -> NULL;
            case String text -> STRING;
            case Number number -> NUMBER;
            case Boolean truth -> BOOLEAN;
            case LocalDate date -> DATE;
            case LocalTime time -> TIME;
            case ZonedTime time -> TIME;
            case LocalDateTime time -> DATE_TIME;
            case ZonedDateTime time -> DATE_TIME;
            case Period months -> MONTHS;
            case Duration duration -> DURATION;
            case Range range -> RANGE;
            case List<?> list -> LIST;
            case Map<?, ?> map -> CONTEXT;
            default -> FUNCTION;
        };
    }
}
