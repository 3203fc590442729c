package dev.sluice.internal.format.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.format.document.Place;
import java.math.BigDecimal;
import java.util.Objects;

/** Reads the {@code retry} of a step. */
public final class RetryReader {
    private static final Value DEFAULT_DELAY = Values.of(TextNode.valueOf("10s"));
    private static final Value DEFAULT_MAX_DELAY = Values.of(TextNode.valueOf("1h"));
    private static final int DEFAULT_ATTEMPTS = 3;

    private RetryReader() {}

    public static Retry read(Place step, Fields fields) {
        Place retry = step.at("retry");
        if (retry.has("delays")) {
            Fields.forbid(
                    retry, "has no effect beside \"delays\"; keep one of them", "delay", "multiplier", "maxDelay");
        }
        JsonNode multiplier = retry.at("multiplier").node();
        return new Retry(
                retry.at("attempts").node().asInt(DEFAULT_ATTEMPTS),
                Objects.requireNonNullElse(fields.duration(retry.at("delay")), DEFAULT_DELAY),
                multiplier.isNumber() ? multiplier.decimalValue() : BigDecimal.TWO,
                Objects.requireNonNullElse(fields.duration(retry.at("maxDelay")), DEFAULT_MAX_DELAY),
                retry.at("delays").items().stream()
                        .map(delay -> Objects.requireNonNull(fields.delay(delay)))
                        .toList());
    }
}
