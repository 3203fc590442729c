package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Change;
import dev.sluice.FlowFile;
import dev.sluice.FlowVersion;
import dev.sluice.Flows;
import dev.sluice.HistoryEvent;
import dev.sluice.InFlight;
import dev.sluice.Preview;
import dev.sluice.Publication;
import dev.sluice.Rollout;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class RetimeTest {
    private static String waitFor(String duration) {
        return """
                key: wait
                start: pause
                steps:
                  pause: { type: timer, after: "%s", next: work }
                  work: { type: task, handler: log, next: done }
                  done: { type: end }
                """.formatted(duration);
    }

    private static List<Duration> hours(long... hours) {
        return Arrays.stream(hours).mapToObj(Duration::ofHours).toList();
    }

    private static List<Duration> firings(Rig rig, String id) {
        return rig.history(id, "timer.fired").stream()
                .map(event -> Duration.between(ManualClock.START, event.time()))
                .toList();
    }

    @OnEveryStore
    void aShorterTimeFiresAtOnceWhatHasWaitedLongEnough(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(waitFor("48h"));
            String a = rig.start("wait");
            rig.advance("9h");
            String b = rig.start("wait");
            rig.advance("1h");

            Preview preview = rig.sluice().flows().preview(FlowFile.of(waitFor("4h")), InFlight.RETIME);
            assertThat(preview.impact()).isEqualTo(new Preview.Impact(2, 0, 2, 1, 0));
            assertThat(preview.changes()).extracting(Change::path).containsExactly("/steps/pause/after");
            assertThat(rig.timers(a)).isEqualTo(hours(48));

            rig.publish(waitFor("4h"), InFlight.RETIME);
            rig.settle();
            rig.clock.advance(Duration.ofHours(3).minusMillis(1));
            rig.settle();
            assertThat(firings(rig, b)).isEmpty();
            rig.advance("1ms");
            rig.advance("100h");

            assertThat(firings(rig, a)).isEqualTo(hours(10));
            assertThat(firings(rig, b)).isEqualTo(hours(13));
            assertThat(rig.get(a).version()).isEqualTo(1);
            assertThat(rig.sluice().flows().get("wait").rollout())
                    .isEqualTo(new Rollout(Rollout.State.DONE, 2, InFlight.RETIME, 2, 2, 0));
        }
    }

    @OnEveryStore
    void aLongerTimeCountsFromWhenEachWaitBegan(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(waitFor("48h"));
            String a = rig.start("wait");
            rig.advance("9h");
            String b = rig.start("wait");
            rig.advance("1h");

            rig.publish(waitFor("72h"), InFlight.RETIME);
            rig.advance("62h");
            rig.advance("9h");

            assertThat(firings(rig, a)).isEqualTo(hours(72));
            assertThat(firings(rig, b)).isEqualTo(hours(81));
            assertThat(rig.history(a, "timer.retimed"))
                    .singleElement()
                    .extracting(HistoryEvent::data)
                    .isEqualTo(Map.of("from", "2027-01-06T00:00:00.000Z", "to", "2027-01-07T00:00:00.000Z"));
        }
    }

    @OnEveryStore
    void aPublishThatRacesTheFiringRunsTheNextStepOnce(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice other = rig.otherNode();
            for (int round = 0; round < 6; round++) {
                rig.publish(waitFor("1h"));
                List<String> ids = IntStream.range(0, 20)
                        .mapToObj(i ->
                                rig.sluice().instances().start("wait", Map.of()).id())
                        .toList();
                String changed = waitFor(round % 2 == 0 ? "2h" : "30m");
                rig.clock.advance(Duration.ofHours(1));

                Rig.race(
                        () -> Internals.of(rig.sluice()).node().poll(),
                        () -> other.flows().publish(FlowFile.of(changed), InFlight.RETIME));
                rig.advance("1h");

                ids.forEach(id -> assertThat(rig.path(id)).containsExactly("pause", "work", "done"));
            }
        }
    }

    @OnEveryStore
    void timersReachedLaterTakeTheNewTimeAndALaterKeepChangesNothing(TestStore store) {
        String flow = """
                key: later
                start: ask
                steps:
                  ask: { type: external, next: %1$s }
                  %1$s: { type: timer, after: %2$s, %3$s next: done }
                  done: { type: end }
                """;
        try (Rig rig = new Rig(store)) {
            rig.publish(flow.formatted("pause", "1h", ""));
            String id = rig.start("later");
            rig.publish(flow.formatted("rest", "5h", "formerly: [pause],"), InFlight.RETIME);
            rig.publish(flow.formatted("rest", "9h", "formerly: [pause],"), InFlight.KEEP);

            rig.complete(id, "ask", Map.of());

            assertThat(rig.waitingAt(id)).containsExactly("pause");
            assertThat(rig.timers(id)).isEqualTo(hours(5));

            assertThat(rig.publish(flow.formatted("rest", "9h", "formerly: [pause],"), InFlight.RETIME)
                            .added())
                    .isFalse();
            rig.settle();
            assertThat(rig.timers(id)).isEqualTo(hours(9));
        }
    }

    @OnEveryStore
    void aMovedTimerStaysPutAndOneWhoseExpressionFailsIsListed(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(waitFor("10h"));
            String moved = rig.start("wait", Map.of("patience", "3h"));
            String failing = rig.start("wait");
            String plain = rig.start("wait", Map.of("patience", "3h"));
            String timerId =
                    rig.get(moved).waits().getFirst().timers().getFirst().id();
            rig.sluice().instances().moveTimer(moved, timerId, ManualClock.START.plus(Duration.ofHours(7)));

            rig.publish(waitFor("= patience"), InFlight.RETIME);
            rig.settle();

            assertThat(Stream.of(moved, failing, plain).flatMap(id -> rig.timers(id).stream()))
                    .isEqualTo(hours(7, 10, 3));
            assertThat(rig.sluice().flows().blocked("wait", 10, null).items())
                    .singleElement()
                    .satisfies(blocked -> {
                        assertThat(blocked.instanceId()).isEqualTo(failing);
                        assertThat(blocked.reason()).contains("patience");
                    });
        }
    }

    @OnEveryStore
    void repeatsFollowTheCalendarCollapseWhenMissedAndAreRetimedFromTheLast(TestStore store) {
        String flow = """
                key: monthly
                start: ask
                steps:
                  ask: { type: external, next: done, catch: { remind: { every: %s, interrupt: false, next: done } } }
                  done: { type: end }
                """;
        try (Rig rig = new Rig(store)) {
            rig.clock.set(Instant.parse("2027-01-31T09:00:00Z"));
            rig.publish(flow.formatted("1 month"));
            String id = rig.start("monthly");
            Supplier<Instant> due =
                    () -> rig.get(id).waits().getFirst().timers().getFirst().dueAt();

            assertThat(due.get()).isEqualTo("2027-02-28T09:00:00Z");
            rig.advance("28d");
            assertThat(due.get()).isEqualTo("2027-03-31T09:00:00Z");
            rig.advance("95d");
            assertThat(due.get()).isEqualTo("2027-06-30T09:00:00Z");
            assertThat(firings(rig, id)).hasSize(2);

            rig.publish(flow.formatted("10d"), InFlight.RETIME);
            rig.settle();
            assertThat(due.get()).isEqualTo("2027-06-10T09:00:00Z");
        }
    }

    @OnEveryStore
    void loadingNeverUndoesAPublishAndARollbackGetsANewNumber(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Flows flows = rig.sluice().actingAs("operations").flows();
            flows.load(List.of(FlowFile.of(waitFor("24h"))));
            rig.publish(waitFor("5d"));

            assertThat(flows.load(List.of(FlowFile.of(waitFor("24h")))))
                    .containsExactly(new Publication("wait", 1, false));
            assertThat(rig.publish(waitFor("5d") + "layout: { pause: { x: 1, y: 2 } }\n"))
                    .isEqualTo(new Publication("wait", 2, false));
            assertThat(flows.version("wait", 2).flow()).containsKey("layout");
            assertThat(flows.rollBack("wait", 1, InFlight.KEEP)).isEqualTo(new Publication("wait", 3, true));
            assertThat(flows.difference("wait", 1, 3)).isEmpty();
            assertThat(flows.difference("wait", 2, 3))
                    .containsExactly(new Change("/steps/pause/after", Change.Kind.CHANGED, "5d", "24h"));
            assertThat(flows.versions("wait", 10, null).items())
                    .extracting(FlowVersion::publishedBy)
                    .containsExactly("operations", null, "operations");
        }
    }
}
