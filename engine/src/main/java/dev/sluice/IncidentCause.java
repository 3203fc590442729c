package dev.sluice;

import java.time.Instant;
import java.util.List;

/**
 * The incidents of one step in which the same thing failed.
 *
 * @param failure what that is, such as an error code, an HTTP status, an exception or an expression
 * @param message that of the latest
 * @param instanceIds those of the latest few
 */
public record IncidentCause(
        String id,
        String flow,
        String step,
        String failure,
        String message,
        long incidents,
        Instant firstOpenedAt,
        Instant lastOpenedAt,
        List<String> instanceIds) {}
