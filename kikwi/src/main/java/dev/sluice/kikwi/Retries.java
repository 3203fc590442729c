package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.format.document.Place;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the retry policy of an executable task. */
final class Retries {
    private static final Pattern LEGACY =
            Pattern.compile("R(\\d{1,6})/(?:PT)?(\\d{1,6}[HMS])", Pattern.CASE_INSENSITIVE);
    /** Sluice caps delays at an hour unless it is told otherwise. */
    private static final String NO_CAP = "365d";

    private Retries() {}

    static void write(Node task, ObjectNode step, Notes notes) {
        Place policy = task.at("retryPolicy");
        Matcher legacy = LEGACY.matcher(task.text("backoffStrategy"));
        if (!Read.isAbsent(policy)) {
            ObjectNode retry = step.putObject("retry").put("attempts", Math.max(1, (int)
                    policy.at("maxRetries").node().asDouble()));
            if (Read.text(policy.at("strategy")).equals("EXPONENTIAL_BACKOFF")) {
                exponential(task, retry, notes);
            } else if (retry.path("attempts").asInt() > 1) {
                List<String> delays = policy.at("intervals").items().stream()
                        .map(Times::requiredDuration)
                        .toList();
                (delays.isEmpty() ? List.of("1m") : delays).forEach(retry.putArray("delays")::add);
            }
        } else if (legacy.matches()) {
            step.putObject("retry")
                    .put("attempts", Math.max(1, Integer.parseInt(legacy.group(1))))
                    .putArray("delays")
                    .add(legacy.group(2).toLowerCase(Locale.ROOT));
            notes.add(
                    task,
                    "Kikwiflow ignores backoffStrategy and tries 3 times, 3 minutes apart. Here it is the step's retry.");
        } else {
            notes.add(
                    task,
                    "With no retry policy, the 3 attempts are 10 and 20 seconds apart, not 3 minutes. To keep that, add retry: {delays: [3m]}.");
        }
    }

    private static void exponential(Node task, ObjectNode retry, Notes notes) {
        Place policy = task.at("retryPolicy");
        if (Read.isAbsent(policy.at("initialInterval"))) {
            notes.add(task, "The retry policy has no initialInterval, so the first delay is 10 seconds.");
        } else {
            retry.put("delay", Times.requiredDuration(policy.at("initialInterval")));
        }
        double multiplier = Read.isAbsent(policy.at("multiplier"))
                ? 2
                : policy.at("multiplier").node().asDouble();
        if (multiplier < 1) {
            notes.add(task, "Delays cannot shrink, so the multiplier is 1.");
        }
        retry.put("multiplier", BigDecimal.valueOf(Math.max(1, multiplier)).stripTrailingZeros());
        retry.put(
                "maxDelay",
                Read.isAbsent(policy.at("maxInterval")) ? NO_CAP : Times.requiredDuration(policy.at("maxInterval")));
    }
}
