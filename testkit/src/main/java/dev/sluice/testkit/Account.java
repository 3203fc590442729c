package dev.sluice.testkit;

import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.Wait;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The message of a failed check. Times are given from the instance's start. */
final class Account {

    private static final int MOST_EVENTS = 30;
    private static final int MOST_OTHERS = 10;

    private Account() {}

    static String of(Sluice sluice, Instance instance, List<HistoryEvent> history, Instant now, String expectation) {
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
        if (!instance.heldAt().isEmpty()) {
            lines.add("Held at " + String.join(", ", instance.heldAt()) + ", by a stop or a pause.");
        }
        lines.addAll(children(sluice, instance));
        lines.addAll(keptEvents(sluice, instance));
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

    /** Those that have yet to end. */
    private static List<String> children(Sluice sluice, Instance parent) {
        return sluice.instances().query().parent(parent.id()).live(true).page(MOST_OTHERS, null).items().stream()
                .flatMap(child -> Stream.concat(
                                child.waits().stream().map(wait -> "at " + wait.step() + ": " + wait.reason()),
                                child.heldAt().stream().map(step -> "is held at " + step + "."))
                        .map(place -> "A child in " + child.flow() + " " + place))
                .toList();
    }

    /** Its own, and its flow's: one with a wrong key is a common reason for a wait that does not end. */
    private static List<String> keptEvents(Sluice sluice, Instance instance) {
        return Stream.of(
                        sluice.events().kept().instance(instance.id()),
                        sluice.events().kept().flow(instance.flow()))
                .flatMap(query -> query.page(MOST_OTHERS, null).items().stream())
                .map(kept -> "No wait has taken the event " + kept.type()
                        + (kept.key() == null ? "" : " with the key " + Json.quote(kept.key())) + ".")
                .toList();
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
