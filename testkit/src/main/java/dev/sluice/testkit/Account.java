package dev.sluice.testkit;

import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.Wait;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The message of a failed check. Times are given from the instance's start. */
final class Account {

    private static final int MOST_EVENTS = 30;

    private Account() {}

    static String of(Instance instance, List<HistoryEvent> history, Instant now, String expectation) {
        Instant start = instance.startedAt();
        List<String> lines = new ArrayList<>();
        lines.add("Expected the instance of %s %s, but after %s it is %s."
                .formatted(
                        instance.flow(),
                        expectation,
                        since(start, now),
                        instance.state().name().toLowerCase(Locale.ROOT)));
        for (Wait wait : instance.waits()) {
            lines.add("At " + wait.step() + ": " + wait.reason());
            wait.timers()
                    .forEach(timer -> lines.add("  timer " + Objects.requireNonNullElse(timer.catchId(), wait.step())
                            + " is due after " + since(start, timer.dueAt())));
        }
        lines.add("Variables: " + Json.write(instance.variables()));
        lines.add(history.size() > MOST_EVENTS ? "The end of its history:" : "History:");
        for (HistoryEvent event : history.subList(Math.max(0, history.size() - MOST_EVENTS), history.size())) {
            lines.add("  %-9s %s%s%s"
                    .formatted(
                            since(start, event.time()),
                            event.type(),
                            event.step() == null ? "" : " " + event.step(),
                            event.data().isEmpty() ? "" : " " + Json.write(event.data())));
        }
        return String.join("\n", lines);
    }

    /** Such as 5d, or 1d4h30m. */
    private static String since(Instant start, Instant time) {
        Duration passed = Duration.between(start, time);
        Duration rest = passed.minusDays(passed.toDays());
        return (passed.toDays() > 0 ? passed.toDays() + "d" : "")
                + (rest.isZero() && !passed.isZero()
                        ? ""
                        : rest.toString().substring(2).toLowerCase(Locale.ROOT));
    }
}
