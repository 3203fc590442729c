package dev.sluice.internal.expression.feel.value;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function that an expression defines. Its body takes one argument for each parameter. */
public record Closure(List<String> parameters, Function<List<@Nullable Object>, @Nullable Object> body) {
    public @Nullable Object call(@Nullable Object first, @Nullable Object second) {
        if (parameters.size() != 2) {
            throw new FeelFailure("Expected a function with two parameters, but it has " + parameters.size());
        }
        return body.apply(Arrays.asList(first, second));
    }
}
