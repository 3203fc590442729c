package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Range;
import java.time.ZonedDateTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a built-in function can reach of the evaluation that calls it. */
public interface Host {
    Budget budget();

    ZonedDateTime now();

    @Nullable
    String businessKey();

    Map<String, @Nullable Object> variables();

    /** Reads an interval whose ends are literals. */
    Range range(String text);
}
