package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Flow;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.IntStream;

class StopTest {
    private static final String TWO_TASKS = """
            key: two
            start: a
            steps:
              a: { type: external, topic: a, next: b }
              b: { type: external, topic: b, next: done }
              done: { type: end }
            """;

    private static String triggered(String key, String whenStopped) {
        return """
                key: %s
                triggers: { new: { event: created, whenStopped: %s } }
                start: reply
                steps:
                  reply: { type: receive, event: replied, next: done, catch: { late: { after: 1h, next: late } } }
                  done: { type: end }
                  late: { type: end }
                """.formatted(key, whenStopped);
    }

    @OnEveryStore
    void overdueTimersFireInOrderOnStart(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                    key: nag
                    start: ask
                    steps:
                      ask:
                        type: external
                        next: gave-up
                        catch:
                          z-first: { after: 1h, interrupt: false, next: one }
                          m-second: { after: 2h, interrupt: false, next: two }
                          a-third: { after: 3h, next: gave-up }
                      one: { type: end }
                      two: { type: end }
                      gave-up: { type: end }
                    """);
            String id = rig.start("nag");
            rig.advance("30m");
            rig.sluice().flows().stop("nag");
            rig.advance("3h30m");
            assertThat(rig.history(id, "timer.fired")).isEmpty();
            assertThat(rig.get(id).waits().getFirst().reason()).contains("stopped");

            rig.sluice().flows().start("nag");
            rig.settle();

            assertThat(rig.history(id, "timer.fired"))
                    .extracting(event -> event.data().get("catch"))
                    .containsExactly("z-first", "m-second", "a-third");
            assertThat(rig.path(id)).containsExactly("one", "two", "gave-up");
        }
    }

    @OnEveryStore
    void aHeldTasksResultIsKeptAndPauseIsASwitchOfItsOwn(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(TWO_TASKS);
            String id = rig.start("two");
            FetchedTask held = rig.fetch("a").getFirst();
            String paused = rig.start("two");
            rig.sluice().instances().pause(paused);
            rig.sluice().flows().stop("two");

            rig.sluice().tasks().complete(held.id(), held.token(), Map.of("answer", 42));
            rig.advance("1h");
            assertThat(rig.get(id).variables()).containsEntry("answer", 42);
            assertThat(rig.fetch("a")).isEmpty();
            assertThat(rig.fetch("b")).isEmpty();

            rig.sluice().flows().start("two");
            rig.settle();
            assertThat(rig.fetch("b")).extracting(FetchedTask::instanceId).containsExactly(id);
            assertThat(rig.fetch("a")).isEmpty();
            assertThat(rig.get(paused).state()).isEqualTo(Instance.State.PAUSED);

            rig.sluice().instances().resume(paused);
            assertThat(rig.fetch("a")).extracting(FetchedTask::instanceId).containsExactly(paused);
        }
    }

    @OnEveryStore
    void aStopHoldsOnEveryNodeAcrossRestartsAndPublishes(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(TWO_TASKS);
            Sluice other = rig.otherNode();
            other.instances().start("two", Map.of());

            rig.sluice().flows().stop("two");
            rig.sluice().flows().stop("two");

            assertThat(other.tasks().fetch(Fetch.of("worker", "a"))).isEmpty();
            assertRefused(Code.FLOW_STOPPED, "two", () -> other.instances().start("two", Map.of()));
            rig.publish(TWO_TASKS + "name: Renamed\n");
            rig.restart();
            assertThat(rig.sluice().flows().list())
                    .containsExactly(new Flow("two", "Renamed", 2, Flow.State.STOPPED, ManualClock.START, null, null));

            Sluice knowsOfTheStop = rig.otherNode();
            assertRefused(
                    Code.FLOW_STOPPED, "two", () -> knowsOfTheStop.instances().start("two", Map.of()));
            rig.sluice().flows().start("two");
            assertThat(knowsOfTheStop.instances().start("two", Map.of()).version())
                    .isEqualTo(2);
        }
    }

    @OnEveryStore
    void eachTriggerFollowsItsOwnPolicyAndARepeatReachesOnlyTheFlowThatRefused(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<String> policies = List.of("hold", "dead-letter", "drop");
            policies.forEach(policy -> rig.sluice()
                    .flows()
                    .stop(rig.publish(triggered(policy, policy)).key()));
            Event created = Event.of("created").key("k").id("1");
            Supplier<List<Long>> active = () -> policies.stream()
                    .map(flow -> rig.sluice().flows().metrics(flow).active())
                    .toList();

            assertRefused(Code.FLOW_STOPPED, "dead-letter", () -> rig.send(created));
            assertThat(active.get()).containsExactly(1L, 0L, 0L);
            assertThat(rig.sluice().flows().metrics("drop").droppedEvents()).isEqualTo(1);

            rig.advance("5h");
            policies.forEach(rig.sluice().flows()::start);
            assertThat(rig.send(created).duplicate()).isFalse();
            assertThat(active.get()).containsExactly(1L, 1L, 0L);
            assertThat(rig.timers(rig.sluice()
                            .instances()
                            .query()
                            .flow("hold")
                            .list()
                            .getFirst()
                            .id()))
                    .containsExactly(Duration.ofHours(6));
        }
    }

    @OnEveryStore
    void eventsEndWaitsPastTheirDeadlineAndDoNotAgeWhileStopped(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(triggered("chat", "hold"));
            rig.send(Event.of("created").key("waiting"));
            rig.sluice().flows().stop("chat");
            rig.send(Event.of("created").key("held"));
            rig.send(Event.of("replied").key("held"));
            rig.advance("2d");
            Internals.of(rig.sluice()).node().deleteExpiredDocuments();
            rig.send(Event.of("replied").key("waiting"));

            rig.sluice().flows().start("chat");
            rig.settle();

            assertThat(rig.sluice().instances().query().list())
                    .hasSize(2)
                    .allSatisfy(instance -> assertThat(rig.path(instance.id())).containsExactly("reply", "done"));
        }
    }

    @OnEveryStore
    void aBacklogAndAnEndlessLoopHoldUpNoOtherFlow(TestStore store) {
        int backlog = Integer.getInteger("backlog", 1_000);
        String waiting =
                "key: a\nstart: wait\nsteps:\n  wait: { type: timer, after: %s, next: work }\n  work: { type: task, handler: slow, next: done }\n  done: { type: end }\n";
        Semaphore slowMayEnd = new Semaphore(0);
        try (Rig rig = new Rig(store)
                .configure(builder -> builder.concurrency(16))
                .handler("quick", task -> null)
                .handler("slow", task -> {
                    slowMayEnd.acquire();
                    return null;
                })) {
            Sluice sluice = rig.sluice();
            rig.publish(waiting.formatted("24h"));
            rig.publish("key: b\nstart: spin\nsteps:\n  spin: { type: task, handler: quick, next: spin }\n");
            rig.publish(
                    "key: c\nstart: work\nsteps:\n  work: { type: task, handler: quick, next: done }\n  done: { type: end }\n");
            Rig.race(Collections.nCopies(
                    200,
                    () -> IntStream.range(0, backlog / 200)
                            .forEach(i -> sluice.instances().start("a", Map.of()))));
            rig.clock.advance(Duration.ofHours(1));
            rig.publish(waiting.formatted("1m"), InFlight.RETIME);
            List<String> loops = IntStream.range(0, 20)
                    .mapToObj(i -> sluice.instances().start("b", Map.of()).id())
                    .toList();
            Rig.await("flow a to fill its slots", slowMayEnd::hasQueuedThreads);

            String c = sluice.instances().start("c", Map.of()).id();
            Rig.await("flow c to finish", () -> rig.get(c).state() == Instance.State.COMPLETED);
            assertThat(sluice.flows().stop("a").state()).isEqualTo(Flow.State.STOPPED);
            loops.forEach(
                    loop -> assertThat(sluice.instances().cancel(loop).state()).isEqualTo(Instance.State.CANCELLED));

            slowMayEnd.release(backlog);
            rig.settle();
            assertThat(sluice.flows().metrics("a").steps().get("work").finished())
                    .isBetween(1L, 16L);
            sluice.flows().start("a");
            rig.settle();
            assertThat(sluice.flows().metrics("a").completed()).isEqualTo(backlog);
        }
    }
}
