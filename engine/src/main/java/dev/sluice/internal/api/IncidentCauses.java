package dev.sluice.internal.api;

import dev.sluice.IncidentCause;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.IncidentRow;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells what failed in an incident, and groups incidents by that. It goes by what is stored, the code and the message, so
 * it holds for those that any release has opened.
 */
final class IncidentCauses {
    private static final int MOST_GROUPED = 20_000;
    private static final int MOST_CAUSES = 200;
    private static final int SAMPLES = 3;

    private static final Pattern EXPRESSION = Pattern.compile("`(.*?)` failed", Pattern.DOTALL);
    private static final Pattern STATUS = Pattern.compile(
            "(?i)\\b(?:answered|returned|responded(?: with)?|status(?: code)?|http(?:/[\\d.]+)?)[ :=]{1,3}([1-5]\\d\\d)\\b");
    private static final Pattern EXCEPTION = Pattern.compile(
            "(?:^|: )(?:[\\w$.]*\\.)?([\\w$]*(?:Exception|Error))(?::|$)|^[a-z][\\w.]*\\.([A-Z][\\w$]*)(?::|$)");

    /** What is quoted, and words that are no words: numbers, ids, addresses and paths. */
    private static final Pattern VALUE =
            Pattern.compile("\"[^\"]*\"|(?<!\\w)'[^']*'|(?<!\\S)(?=\\S*(?:[\\d@/]|\\w\\.\\w))\\S+");

    private IncidentCauses() {}

    static String idOf(IncidentRow row) {
        return Names.digest(row.flow(), row.step(), Json.write(failureOf(IncidentBody.of(row))));
    }

    /** The incidents come newest first. */
    static List<IncidentCause> largest(Stream<IncidentRow> incidents) {
        Map<String, IncidentCause> byId = new HashMap<>();
        incidents
                .limit(MOST_GROUPED)
                .map(IncidentCauses::alone)
                .forEach(cause -> byId.merge(cause.id(), cause, IncidentCauses::together));
        return byId.values().stream()
                .sorted(Comparator.comparingLong(IncidentCause::incidents)
                        .reversed()
                        .thenComparing(IncidentCause::id))
                .limit(MOST_CAUSES)
                .toList();
    }

    static String failureOf(IncidentBody incident) {
        if (incident.error() != null) {
            return "The error " + incident.error();
        }
        String message = incident.message();
        Optional<String> status = find(STATUS, message).map(code -> "HTTP status " + code);
        return find(EXPRESSION, message)
                .map(expression -> "The expression " + expression)
                .or(() -> status)
                .or(() -> find(EXCEPTION, message))
                .orElseGet(() ->
                        VALUE.matcher(message.lines().findFirst().orElse("")).replaceAll("…"));
    }

    /** The group that has matched. */
    private static Optional<String> find(Pattern pattern, String message) {
        Matcher matcher = pattern.matcher(message);
        return matcher.find()
                ? IntStream.rangeClosed(1, matcher.groupCount())
                        .mapToObj(matcher::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                : Optional.empty();
    }

    private static IncidentCause alone(IncidentRow row) {
        IncidentBody body = IncidentBody.of(row);
        Instant openedAt = Instant.ofEpochMilli(row.openedAt());
        return new IncidentCause(
                idOf(row),
                row.flow(),
                row.step(),
                failureOf(body),
                body.message(),
                1,
                openedAt,
                openedAt,
                List.of(row.instanceId()));
    }

    private static IncidentCause together(IncidentCause later, IncidentCause earlier) {
        return new IncidentCause(
                later.id(),
                later.flow(),
                later.step(),
                later.failure(),
                later.message(),
                later.incidents() + earlier.incidents(),
                earlier.firstOpenedAt(),
                later.lastOpenedAt(),
                Stream.concat(later.instanceIds().stream(), earlier.instanceIds().stream())
                        .distinct()
                        .limit(SAMPLES)
                        .toList());
    }
}
