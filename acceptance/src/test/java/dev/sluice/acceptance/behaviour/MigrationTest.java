package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BlockedInstance;
import dev.sluice.Event;
import dev.sluice.ExternalTask;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Preview;
import dev.sluice.Rollout;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

class MigrationTest {
    private static final String ASK = """
            key: ask
            start: ask
            steps:
              ask: { type: external, next: done %s }
              done: { type: end }
            """;

    private static final String FORK = """
            key: checks
            start: split
            steps:
              split: { type: fork, branches: [%1$s], join: both }
              credit: { type: external, topic: credit, next: both }
              %2$s
              both: { type: join, next: %3$s }
              %3$s: { type: end }
            """;

    @OnEveryStore
    void newCatchesAreArmedFromTheStepsEntryAndGoWhenMigratedBack(TestStore store) {
        String withCatches =
                ASK.formatted(", catch: { late: { after: 1h, next: done }, off: { event: withdrawn, next: done } }");
        try (Rig rig = new Rig(store)) {
            rig.publish(ASK.formatted(""));
            List<String> ids = Stream.of("a", "b", "c")
                    .map(key -> rig.start(NewInstance.of("ask").businessKey(key)))
                    .toList();
            rig.advance("10m");

            rig.publish(withCatches, InFlight.MIGRATE);
            rig.settle();
            assertThat(rig.timers(ids.get(0))).containsExactly(Duration.ofHours(1));
            assertThat(rig.get(ids.get(0)).waits().getFirst().events())
                    .containsExactly(new Wait.AwaitedEvent("withdrawn", "a"));

            rig.send(Event.of("withdrawn").key("a"));
            rig.sluice().instances().pause(ids.get(2));
            rig.advance("50m");
            assertThat(rig.history(ids.get(0), "step.interrupted").getFirst().data())
                    .containsEntry("catch", "off");
            assertThat(rig.history(ids.get(1), "step.interrupted").getFirst().data())
                    .containsEntry("catch", "late");

            rig.publish(ASK.formatted(""), InFlight.MIGRATE);
            rig.sluice().instances().resume(ids.get(2));
            rig.send(Event.of("withdrawn").key("c"));
            rig.advance("1d");
            assertThat(rig.get(ids.get(2)).version()).isEqualTo(3);
            assertThat(rig.get(ids.get(2)).waits()).singleElement().satisfies(wait -> {
                assertThat(wait.timers()).isEmpty();
                assertThat(wait.events()).isEmpty();
            });
        }
    }

    @OnEveryStore
    void aPreviewGivesEachKeptEventToOneInstance(TestStore store) {
        String catches =
                ", catch: { late: { after: 5m, next: done }, off: { event: withdrawn, key: all, next: done } }";
        try (Rig rig = new Rig(store)) {
            rig.publish(ASK.formatted(", catch: { off: { event: withdrawn, key: none, next: done } }"));
            List<String> ids = Stream.generate(() -> rig.start("ask")).limit(43).toList();
            rig.advance("10m");
            for (int i = 0; i < 40; i++) {
                rig.send(Event.of("withdrawn").key("all"));
            }

            Preview preview = rig.sluice().flows().preview(FlowFile.of(ASK.formatted(catches)), InFlight.MIGRATE);
            rig.publish(ASK.formatted(catches), InFlight.MIGRATE);
            rig.settle();

            assertThat(ids)
                    .map(id -> rig.history(id, "step.interrupted")
                            .getFirst()
                            .data()
                            .get("catch"))
                    .filteredOn("late"::equals)
                    .hasSize(3);
            assertThat(preview.impact()).isEqualTo(new Preview.Impact(43, 0, 3, 3, 0));
        }
    }

    @OnEveryStore
    void retryingAnIncidentRunsTheNewDefinition(TestStore store) {
        String flow = """
                key: pay
                start: charge
                steps:
                  charge: { type: task, handler: %s, input: %s, result: receipt, retry: { attempts: 1 }, next: done }
                  done: { type: end }
                """;
        try (Rig rig = new Rig(store).handler("broken", task -> 1 / task.input(Integer.class))) {
            rig.publish(flow.formatted("broken", "0"));
            String id = rig.start("pay");
            rig.publish(flow.formatted("log", "paid"), InFlight.MIGRATE);

            rig.sluice().incidents().retry(rig.openIncidents(id).getFirst().id());
            rig.settle();

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables()).containsEntry("receipt", "paid");
        }
    }

    @OnEveryStore
    void aHalfFilledJoinALeaseAndAClaimSurviveARename(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(FORK.formatted(
                    "credit, sign, quick",
                    "sign: { type: external, next: both }\n  quick: { type: task, handler: log, next: both }",
                    "old-end"));
            String id = rig.start("checks");
            FetchedTask leased = rig.fetch("credit").getFirst();
            String personal =
                    rig.sluice().tasks().query().forPeople().list().getFirst().id();
            rig.sluice().tasks().claim(personal, "clerk");

            rig.publish(
                    FORK.formatted(
                            "quick, approve, credit",
                            "approve: { type: external, formerly: [sign], next: both }\n  quick: { type: task, handler: log, next: both }",
                            "new-end"),
                    InFlight.MIGRATE);
            rig.settle();
            assertThat(rig.sluice().tasks().get(personal))
                    .extracting(ExternalTask::step, ExternalTask::assignee)
                    .containsExactly("approve", "clerk");
            rig.sluice().tasks().complete(leased.id(), leased.token(), Map.of());
            rig.complete(id, "approve", Map.of());

            assertThat(rig.path(id)).containsExactly("split", "quick", "credit", "approve", "both", "new-end");
            assertThat(rig.sluice().flows().metrics("checks").steps().values()).allMatch(step -> step.active() == 0);
        }
    }

    @OnEveryStore
    void anInstanceThatCannotMoveIsRetimedAndListedAsThePreviewSaid(TestStore store) {
        String sign = "sign: { type: timer, after: %s, next: both }";
        try (Rig rig = new Rig(store)) {
            rig.publish(FORK.formatted("credit, sign", sign.formatted("1h"), "done"));
            String id = rig.start("checks");
            String wider = FORK.formatted(
                    "credit, sign, extra", sign.formatted("2h") + "\n  extra: { type: external, next: both }", "done");

            Preview preview = rig.sluice().flows().preview(FlowFile.of(wider), InFlight.MIGRATE);
            rig.publish(wider, InFlight.MIGRATE);
            rig.settle();

            String reason = "The open fork split has other branches or another join in version 2";
            assertThat(preview.impact()).isEqualTo(new Preview.Impact(1, 1, 0, 0, 1));
            assertThat(preview.details()).containsExactly(new Preview.Detail(reason, 1, List.of(id)));
            assertThat(rig.sluice().flows().blocked("checks", 10, null).items())
                    .containsExactly(new BlockedInstance(id, 1, reason));
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(2));

            rig.publish(FORK.formatted("credit, sign", sign.formatted("3h"), "done"), InFlight.MIGRATE);
            rig.settle();
            assertThat(rig.get(id).version()).isEqualTo(3);
            assertThat(rig.sluice().flows().blocked("checks", 10, null).items()).isEmpty();
        }
    }

    @OnEveryStore
    void overlappingRolloutsReachEveryInstanceWhileStoppedAndAcrossARestart(TestStore store) {
        String late = ", catch: { late: { after: %s, next: done } }";
        try (Rig rig = new Rig(store)) {
            rig.publish(ASK.formatted(late.formatted("1h")));
            Rig.race(Collections.nCopies(600, () -> rig.sluice().instances().start("ask", Map.of())));
            rig.sluice().flows().stop("ask");

            rig.publish(ASK.formatted(late.formatted("2h")), InFlight.MIGRATE);
            rig.publish(ASK.formatted(late.formatted("3h")), InFlight.RETIME);
            rig.restart();
            rig.settle();

            assertThat(rig.sluice().flows().get("ask").rollout())
                    .isEqualTo(new Rollout(Rollout.State.DONE, 3, InFlight.RETIME, 600, 600, 0));
            assertThat(rig.sluice().instances().query().version(2).list())
                    .hasSize(600)
                    .allSatisfy(instance -> assertThat(instance.waits()
                                    .getFirst()
                                    .timers()
                                    .getFirst()
                                    .dueAt())
                            .isEqualTo(ManualClock.START.plus(Duration.ofHours(3))));
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aResultThatWouldLackWhatHasAlreadyComeBlocksTheInstance(TestStore store) {
        String flow = """
                key: gather
                start: each
                steps:
                  each: { type: call, flow: child, forEach: "= [1, 2]", next: wait }
                  wait: { type: receive, event: part, key: "= [1, 2]", next: done }
                  done: { type: end }
                """;
        try (Rig rig = new Rig(store)) {
            Runnable completeChild = () ->
                    rig.complete(rig.sluice().tasks().query().list().getFirst().instanceId(), "ask", Map.of());
            rig.publish("key: child\nstart: ask\nsteps: { ask: { type: external, next: done }, done: { type: end } }");
            rig.publish(flow);
            rig.start("gather");
            completeChild.run();
            completeChild.run();
            rig.send(Event.of("part").key("1"));
            rig.start("gather");
            completeChild.run();
            String untouched = rig.start("gather");

            rig.publish(flow.replace(", next:", ", result: all, next:"), InFlight.MIGRATE);
            rig.settle();

            assertThat(rig.get(untouched).version()).isEqualTo(2);
            assertThat(rig.sluice().flows().blocked("gather", 10, null).items())
                    .hasSize(2)
                    .allMatch(blocked -> blocked.reason().contains("did not collect"));
        }
    }
}
