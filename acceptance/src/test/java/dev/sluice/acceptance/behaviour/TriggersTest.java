package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Warning;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Triggers with {@code at}, {@code every} and {@code start}. The clock starts on a Monday at midnight. */
class TriggersTest {
    private static String flow(String key, String trigger, String rest) {
        return "key: %s\ntriggers: { t: { %s } }\nstart: done\nsteps: { done: { type: end } }\n%s\n"
                .formatted(key, trigger, rest);
    }

    /** The ticks that have started an instance, in hours. */
    private static List<Long> ticks(Rig rig, String flow) {
        return rig.sluice().instances().query().flow(flow).list().stream()
                .map(instance -> (Map<?, ?>) rig.history(instance.id(), "instance.started")
                        .getFirst()
                        .data()
                        .get("trigger"))
                .map(trigger -> Duration.between(ManualClock.START, Instant.parse((String) trigger.get("tick")))
                        .toHours())
                .sorted()
                .toList();
    }

    @OnEveryStore
    void atStartsOneInstanceWhateverTheNodesAndPublishes(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.otherNode();
            assertThat(rig.publish(flow("f", "at: 2027-01-04T02:00", "")).warnings())
                    .isEmpty();
            rig.advance("1h");
            rig.publish(flow("f", "at: 2027-01-04T02:00", "name: before"));
            rig.advance("1h");
            assertThat(rig.publish(flow("f", "at: 2027-01-04T02:00", "name: after"))
                            .warnings())
                    .extracting(Warning::path)
                    .containsExactly("/triggers/t/at");
            rig.publish(flow("f", "event: other", ""));
            rig.publish(flow("f", "at: 2027-01-04T02:00, missed: all", ""));
            rig.advance("1h");
            assertThat(ticks(rig, "f")).containsExactly(2L);

            rig.publish(flow("f", "at: 2027-01-04T06:00", "timeZone: Europe/Berlin"));
            rig.restart();
            rig.clock.advance(Duration.ofDays(1));
            rig.settle();
            assertThat(ticks(rig, "f")).containsExactly(2L, 5L);
        }
    }

    @OnEveryStore
    void everyCountsFromThePublishThatAddedIt(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.otherNode();
            rig.advance("1h");
            for (int hour = 0; hour < 7; hour++) {
                rig.publish(flow("f", "every: 3h", "name: v" + hour));
                rig.advance("1h");
            }
            assertThat(ticks(rig, "f")).containsExactly(4L, 7L);

            rig.publish(flow("f", "every: 5h", ""));
            rig.advance("3h");
            rig.publish(flow("f", "at: 2027-01-01T02:00, every: 12h", ""));
            List.of("3h", "12h").forEach(rig::advance);
            assertThat(ticks(rig, "f")).containsExactly(4L, 7L, 11L, 14L, 26L);
        }
    }

    @OnEveryStore(except = TestStore.SQLITE)
    void aTickThatRunsWhileAPublishIsOnItsWayIsNotRunAgain(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("f", "at: 2027-01-04T01:00", ""));
            AtomicBoolean isLate = new AtomicBoolean(true);
            StoreSource slow = WatchedStore.ofUnits(rig.database, unit -> {
                if (isLate.getAndSet(false)) {
                    rig.advance("1h");
                }
            });
            try (Sluice publisher =
                    Sluice.builder().store(slow).clock(rig.clock).build()) {
                publisher.flows().publish(FlowFile.of(flow("f", "at: 2027-01-04T01:00, every: 1h", "")), InFlight.KEEP);
            }
            rig.settle();
            rig.advance("1h");

            assertThat(ticks(rig, "f")).containsExactly(1L, 2L);
            assertThat(rig.sluice().instances().query().flow("f").list())
                    .extracting(Instance::version)
                    .containsExactly(2, 1);
        }
    }

    @OnEveryStore
    void aNewHolidayTakesOutItsTick(TestStore store) {
        String trigger = "every: 1 working day, missed: all";
        try (Rig rig = new Rig(store)) {
            rig.advance("10h");
            rig.publish(flow("f", trigger, "calendar: { hours: 09:00-17:00 }"));
            rig.advance("28h");
            rig.publish(flow("f", trigger, "calendar: { hours: 09:00-17:00, holidays: [2027-01-06] }"));
            rig.advance("6d");

            assertThat(ticks(rig, "f")).containsExactly(34L, 3 * 24L + 10, 4 * 24L + 10, 7 * 24L + 10);
        }
    }

    @OnEveryStore
    void ticksMissedWhileStoppedFollowThePolicy(TestStore store) {
        Map<String, String> triggers = Map.of(
                "skip", "every: 1h",
                "last", "every: 1h, missed: last",
                "all", "every: 1h, missed: all",
                "once", "at: 2027-01-04T01:00",
                "never", "at: 2027-01-04T01:00, missed: skip");
        try (Rig rig = new Rig(store)) {
            triggers.forEach((key, trigger) -> rig.sluice()
                    .flows()
                    .stop(rig.publish(flow(key, trigger, "")).key()));
            rig.advance("3h30m");
            triggers.keySet().forEach(rig.sluice().flows()::start);
            rig.settle();

            assertThat(Stream.of("skip", "last", "all", "once", "never").map(key -> ticks(rig, key)))
                    .containsExactly(List.of(), List.of(3L), List.of(1L, 2L, 3L), List.of(1L), List.of());
        }
    }

    @OnEveryStore
    void aTriggerBeginsAtItsOwnStart(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                    key: f
                    triggers:
                      mail: { event: mailed, businessKey: mail, start: scan }
                      web: { event: submitted, businessKey: web }
                      sweep: { every: 1h, start: collect }
                    start: review
                    steps:
                      scan: { type: external, next: review }
                      collect: { type: external, next: review }
                      review: { type: external, next: done }
                      done: { type: end }
                    """);
            rig.send(Event.of("mailed"));
            rig.send(Event.of("submitted"));
            rig.advance("1h");

            List<Instance> all = rig.sluice().instances().query().flow("f").list();
            assertThat(all.stream().map(instance -> instance.businessKey() + " " + rig.waitingAt(instance.id())))
                    .containsExactlyInAnyOrder("mail [scan]", "web [review]", "null [collect]");
            assertThat(rig.history(all.getFirst().id(), "instance.started")
                            .getFirst()
                            .data())
                    .containsEntry(
                            "trigger", Map.of("id", "sweep", "tick", "2027-01-04T01:00:00.000Z", "start", "collect"));
            assertThat(rig.waitingAt(rig.start("f"))).containsExactly("review");
        }
    }

    @Test
    void theNewFieldsWaitForTheUpgrade() {
        try (Sluice sluice =
                Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1)).build()) {
            Map.of(
                            "/triggers/t/at", flow("f", "at: 2030-01-01", ""),
                            "/triggers/t/every", flow("f", "every: 1h", ""),
                            "/triggers/t/start", flow("f", "event: e, start: done", ""),
                            "/calendar", flow("f", "event: e", "calendar: {}"))
                    .forEach((field, flow) -> Rig.assertRefused(
                            SluiceException.Code.UPGRADE_UNFINISHED,
                            field,
                            () -> sluice.flows().publish(FlowFile.of(flow), InFlight.KEEP)));
        }
    }
}
