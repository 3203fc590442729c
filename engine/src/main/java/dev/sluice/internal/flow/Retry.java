package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import java.math.BigDecimal;
import java.util.List;

/**
 * How often and how soon a failed attempt is repeated.
 *
 * @param attempts the first included
 * @param delays if not empty, replaces {@code delay}, {@code multiplier} and {@code maxDelay}; its last entry repeats
 */
public record Retry(int attempts, Value delay, BigDecimal multiplier, Value maxDelay, List<Value> delays) {}
