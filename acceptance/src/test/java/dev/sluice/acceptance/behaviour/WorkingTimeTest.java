package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Preview;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The clock starts on a Monday at midnight. */
class WorkingTimeTest {
    private static final String OFFICE = "calendar: { hours: 09:00-17:00 }";
    private static final String TUESDAY_OFF = "calendar: { hours: 09:00-17:00, holidays: [2027-01-05] }";

    private static String flow(String calendar, String catches) {
        return """
                key: f
                %s
                start: ask
                steps:
                  ask: { type: external, next: done, catch: { %s } }
                  done: { type: end }
                """.formatted(calendar, catches);
    }

    private static List<Long> dueHours(Rig rig, String id) {
        return rig.timers(id).stream().map(Duration::toHours).sorted().toList();
    }

    @OnEveryStore
    void aChangedCalendarRetimesWorkingTimeAloneAsThePreviewSays(TestStore store) {
        String catches =
                "late: { after: 2 working days, next: done }, own: { after: = own, interrupt: false, next: done }";
        try (Rig rig = new Rig(store)) {
            rig.publish(flow(OFFICE, catches));
            rig.advance("15h");
            String working = rig.start("f", Map.of("own", "4 working hours"));
            String plain = rig.start("f", Map.of("own", "30h"));
            rig.sluice().instances().changeVariables(plain, Map.of("own", "1h"), List.of());
            assertThat(dueHours(rig, working)).containsExactly(24L + 11, 48L + 15);

            Preview longer = rig.sluice().flows().preview(FlowFile.of(flow(TUESDAY_OFF, catches)), InFlight.RETIME);
            rig.publish(flow(TUESDAY_OFF, catches), InFlight.RETIME);
            rig.settle();

            assertThat(longer.impact()).isEqualTo(new Preview.Impact(2, 3, 0, 0, 0));
            assertThat(dueHours(rig, working)).containsExactly(48L + 11, 72L + 15);
            assertThat(dueHours(rig, plain)).containsExactly(45L, 72L + 15);

            rig.advance("50h");
            Preview shorter = rig.sluice().flows().preview(FlowFile.of(flow(OFFICE, catches)), InFlight.MIGRATE);
            rig.publish(flow(OFFICE, catches), InFlight.MIGRATE);
            rig.settle();

            assertThat(shorter.impact()).isEqualTo(new Preview.Impact(2, 0, 2, 2, 0));
            assertThat(rig.get(working).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void aRepeatKeepsToTheCalendarThatItWasLastTimedBy(TestStore store) {
        String catches = "nudge: { after: 1h, every: 1 working day, interrupt: false, next: done }";
        try (Rig rig = new Rig(store)) {
            rig.publish(flow(OFFICE, catches));
            rig.advance("9h");
            String id = rig.start("f");
            rig.publish(flow(TUESDAY_OFF, catches), InFlight.RETIME);
            rig.publish(flow("calendar: { days: [sun] }", catches), InFlight.KEEP);
            rig.settle();
            rig.restart();

            List<Long> due = new ArrayList<>();
            for (int repeat = 0; repeat < 5; repeat++) {
                due.addAll(dueHours(rig, id));
                rig.clock.set(ManualClock.START.plus(rig.timers(id).getFirst()));
                rig.settle();
            }

            assertThat(due).containsExactly(10L, 2 * 24L + 10, 3 * 24L + 10, 4 * 24L + 10, 7 * 24L + 10);
            assertThat(rig.history(id, "timer.fired")).hasSize(5);
        }
    }

    @OnEveryStore
    void theDeadlinesOfAScopeAndOfTheFlowAreRetimedToo(TestStore store) {
        String steps = """

                key: f
                catch: { stale: { after: 3 working days, next: done } }
                start: all
                steps:
                  all:
                    type: scope
                    start: sla
                    steps:
                      sla: { type: decide, rules: [{ then: { within: 9 working hours } }], next: wait }
                      wait: { type: timer, after: = within, next: waited }
                      waited: { type: end }
                    catch: { late: { after: 2 working days, next: done } }
                    next: done
                  done: { type: end }
                """;
        try (Rig rig = new Rig(store)) {
            rig.publish(OFFICE + steps);
            String id = rig.start("f");
            assertThat(dueHours(rig, id)).containsExactly(24L + 10, 48L + 9, 72L + 9);

            Preview preview = rig.sluice().flows().preview(FlowFile.of(TUESDAY_OFF + steps), InFlight.RETIME);
            rig.publish(TUESDAY_OFF + steps, InFlight.RETIME);
            rig.settle();

            assertThat(preview.impact()).isEqualTo(new Preview.Impact(1, 3, 0, 0, 0));
            assertThat(dueHours(rig, id)).containsExactly(48L + 10, 72L + 9, 96L + 9);
        }
    }

    @OnEveryStore
    void aRetryCanWaitForTheOpening(TestStore store) {
        List<Instant> attempts = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(store)) {
            rig.handler("phone", task -> {
                attempts.add(rig.clock.instant());
                throw new IllegalStateException("No answer");
            });
            rig.publish(OFFICE + """

                    key: f
                    start: call
                    steps:
                      call: { type: task, handler: phone, retry: { delays: [0 working hours, 9 working hours] }, next: done }
                      done: { type: end }
                    """);
            rig.start("f");
            List.of("8h", "1h", "24h", "1h").forEach(rig::advance);

            assertThat(attempts.stream()
                            .map(time ->
                                    Duration.between(ManualClock.START, time).toHours()))
                    .containsExactly(0L, 9L, 24L + 10);
        }
    }

    @Test
    void anExpressionThatCannotBeCountedOpensAnIncident() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow("", "late: { after: = own, next: done }"));
            String uncounted = rig.start("f", Map.of("own", "1 working day"));
            rig.publish(flow(OFFICE, "late: { after: = own, next: done }"));
            String endless = rig.start("f", Map.of("own", "2000000000 working hours"));

            assertThat(rig.openIncidents(uncounted).getFirst().message()).contains("needs a \"calendar\"");
            assertThat(rig.openIncidents(endless).getFirst().message()).contains("within 100 years");
        }
    }

    @Test
    void aTimerWithoutWorkingTimeIsStoredAsItAlwaysWas() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow(OFFICE, "nudge: { every: 1h, interrupt: false, next: done }"));

            assertThat(rig.node().store.findTasksOfInstances(List.of(rig.start("f"))).stream()
                            .map(task -> task.content().body())
                            .collect(Collectors.joining()))
                    .contains("\"source\":\"||1h||UTC\"")
                    .doesNotContain("calendar");
        }
    }
}
