package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.Tasks;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;

class AttemptsTest {
    private static String oneTask(String fields) {
        return "key: job\nstart: work\nsteps:\n  work: { %s, next: done }\n  done: { type: end }\n".formatted(fields);
    }

    @OnEveryStore
    void retriesBackOffThenOpenAnIncidentWhoseRetryBeginsAfresh(TestStore store) {
        List<String> calls = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(store)) {
            rig.handler("flaky", task -> {
                calls.add(task.attempt() + "@"
                        + Duration.between(ManualClock.START, rig.clock.instant())
                                .toSeconds());
                task.set("dirty", task.attempt());
                return 1 / task.input(Integer.class);
            });
            rig.publish(oneTask("type: task, handler: flaky, input: = n"));
            String id = rig.start("job", Map.of("n", 0));
            assertThat(rig.get(id).waits().getFirst().reason()).contains("Attempt 1 failed", "00:00:10", "by zero");
            IntStream.range(0, 8).forEach(i -> rig.advance("5s"));

            Incident incident = rig.openIncidents(id).getFirst();
            assertThat(incident.message()).contains("by zero");
            assertThat(rig.sluice()
                            .instances()
                            .changeVariables(id, Map.of("n", 1), List.of())
                            .variables())
                    .doesNotContainKey("dirty");
            assertThat(rig.sluice().incidents().retry(incident.id()).state()).isEqualTo(Incident.State.RESOLVED);
            rig.sluice().incidents().retry(incident.id());
            rig.settle();

            assertThat(calls).containsExactly("1@0", "2@10", "3@30", "1@40");
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void aBusinessErrorSkipsRetriesAndIsCaughtOrOpensAnIncident(TestStore store) {
        try (Rig rig = new Rig(store).handler("refuse", task -> {
            task.set("why", "funds");
            throw new BusinessError(task.variable("code", String.class));
        })) {
            rig.publish(oneTask("type: task, handler: refuse, catch: { no: { error: declined, next: done } }"));

            String caught = rig.start("job", Map.of("code", "declined"));
            String uncaught = rig.start("job", Map.of("code", "expired"));

            assertThat(rig.path(caught)).containsExactly("done");
            assertThat(rig.get(caught).variables()).containsEntry("why", "funds");
            assertThat(rig.openIncidents(uncaught)).extracting(Incident::error).containsExactly("expired");
        }
    }

    @OnEveryStore
    void anExpiredLeaseCanDoNothingEvenUnderTheSameWorkersName(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Tasks tasks = rig.sluice().tasks();
            rig.publish(oneTask("type: external, topic: work, result: answer"));
            String id = rig.start("job");
            FetchedTask first = rig.fetch("work").getFirst();
            tasks.extend(first.id(), first.token(), Duration.ofMinutes(5));
            rig.advance("4m");
            assertThat(rig.fetch("work")).isEmpty();
            rig.clock.advance(Duration.ofMinutes(1));
            FetchedTask second = rig.fetch("work").getFirst();

            assertRefused(Code.LEASE_LOST, first.id(), () -> tasks.complete(first.id(), first.token(), Map.of()));
            assertRefused(Code.LEASE_LOST, first.id(), () -> tasks.fail(first.id(), first.token(), "late"));
            assertRefused(
                    Code.LEASE_LOST, first.id(), () -> tasks.extend(first.id(), first.token(), Duration.ofMinutes(1)));
            assertThat(second.idempotencyKey()).isEqualTo(first.idempotencyKey());
            assertThat(second.attempt()).isEqualTo(2);

            tasks.complete(second.id(), second.token(), Map.of("n", 1));
            tasks.complete(second.id(), second.token(), Map.of("n", 1));
            assertRefused(Code.NOT_FOUND, first.id(), () -> tasks.complete(first.id(), first.token(), Map.of()));
            assertThat(rig.get(id).variables()).isEqualTo(Map.of("answer", Map.of("n", 1)));
        }
    }

    @OnEveryStore
    void theLastExpiredLeaseOpensAnIncidentWithNoWorkerAround(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(oneTask("type: external, topic: work, retry: { attempts: 1 }"));
            CompletableFuture<List<FetchedTask>> waiting = CompletableFuture.supplyAsync(
                    () -> rig.sluice().tasks().fetch(Fetch.of("worker", "work").waitUpTo(Duration.ofMinutes(1))));
            String id = rig.start("job");
            assertThat(waiting.join()).hasSize(1);

            rig.advance("30s");

            assertThat(rig.openIncidents(id).getFirst().message()).contains("lease expired");
        }
    }

    @OnEveryStore
    void aNodeThatShutsDownKeepsRenewingUntilItsTaskIsDone(TestStore store) throws Exception {
        AtomicInteger runs = new AtomicInteger();
        CountDownLatch mayEnd = new CountDownLatch(1);
        try (Rig rig = new Rig(store)
                .configure(
                        builder -> builder.pollInterval(Duration.ofMillis(10)).shutdownTimeout(Duration.ofMinutes(2)))
                .handler("long", task -> {
                    runs.incrementAndGet();
                    mayEnd.await();
                    return null;
                })) {
            Sluice leaving = rig.sluice();
            rig.publish(oneTask("type: task, handler: long"));
            String id = leaving.instances().start("job", Map.of()).id();
            Node watcher = Internals.of(rig.otherNode()).node();
            Thread closing = Thread.ofVirtual().start(() -> rig.close(leaving));

            for (int halfLease = 0; halfLease < 10; halfLease++) {
                rig.clock.advance(Duration.ofSeconds(15));
                Rig.await(
                        "a renewal",
                        () -> watcher.store
                                        .findTasksOfInstances(List.of(id))
                                        .getFirst()
                                        .state()
                                        .dueAt()
                                > rig.clock.millis() + 15_000);
            }
            mayEnd.countDown();
            closing.join();

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(runs).hasValue(1);
        }
    }

    @OnEveryStore
    void aTaskCutOffByTheShutdownTimeoutCostsNoAttempt(TestStore store) {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(store)
                .configure(builder -> builder.shutdownTimeout(Duration.ofMillis(1)))
                .handler("long", task -> {
                    attempts.add(task.attempt());
                    new CountDownLatch(attempts.size() == 1 ? 1 : 0).await();
                    return null;
                })) {
            rig.publish(oneTask("type: task, handler: long"));
            String id = rig.sluice().instances().start("job", Map.of()).id();
            Rig.await("the handler", () -> !attempts.isEmpty());

            rig.restart();
            rig.settle();

            assertThat(attempts).containsExactly(1, 1);
            assertThat(rig.path(id)).containsExactly("work", "done");
        }
    }

    @OnEveryStore
    void aTaskWaitsForANodeThatHasItsHandler(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(oneTask("type: task, handler: rare, inline: true"));
            String id = rig.start("job");
            assertThat(rig.get(id).waits().getFirst().reason()).isEqualTo("No running node has the handler rare.");

            if (!rig.database.allowsSeveralNodes()) {
                rig.restart();
            }
            rig.addNode(builder -> builder.handler("rare", task -> null));
            rig.settle();

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void anAttemptPastItsTimeLimitIsInterruptedAndFails(TestStore store) throws Exception {
        CountDownLatch began = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(1);
        try (Rig rig = new Rig(store).handler("stuck", task -> {
            try {
                began.countDown();
                return new SynchronousQueue<>().take();
            } finally {
                interrupted.countDown();
            }
        })) {
            rig.publish(oneTask("type: task, handler: stuck, timeLimit: 5s, retry: { attempts: 1 }"));
            String id = rig.sluice().instances().start("job", Map.of()).id();
            began.await();

            rig.advance("5s");

            interrupted.await();
            assertThat(rig.openIncidents(id).getFirst().message()).contains("time limit");
        }
    }

    @OnEveryStore
    void inlineTasksShareTheCommitBeforeThemAndOneThatFailsBecomesOrdinary(TestStore store) {
        List<String> keys = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(store).handler("add", task -> {
            keys.add(task.idempotencyKey());
            int n = task.variable("n", Integer.class);
            return n == 11 ? 12 / (task.attempt() - 1) : n + 1;
        })) {
            rig.publish("""
                    key: job
                    start: a
                    steps:
                      a: { type: task, handler: add, inline: true, result: n, next: b }
                      b: { type: task, handler: add, inline: true, result: n, next: done }
                      done: { type: end }
                    """);

            assertThat(rig.sluice().instances().start("job", Map.of("n", 0)))
                    .extracting(Instance::state, Instance::variables)
                    .containsExactly(Instance.State.COMPLETED, Map.of("n", 2));
            keys.clear();
            String failing = rig.start("job", Map.of("n", 10));
            assertThat(rig.waitingAt(failing)).containsExactly("b");
            rig.advance("10s");

            assertThat(rig.get(failing).variables()).containsEntry("n", 12);
            assertThat(keys).hasSize(3).containsOnlyOnce(keys.getFirst()).endsWith(keys.get(1), keys.get(1));
        }
    }

    @OnEveryStore
    void whatFollowsASlowInlineTaskGoesByTheTimeAfterIt(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Object> seen = new CopyOnWriteArrayList<>();
            rig.handler("slow", task -> {
                seen.add(task.input(String.class));
                rig.clock.advance(Duration.ofHours(1));
                return null;
            });
            rig.publish("""
                    key: f
                    start: a
                    steps:
                      a: { type: task, handler: slow, inline: true, input: = now(), next: b }
                      b: { type: task, handler: slow, inline: true, input: = now(), next: c }
                      c: { type: task, handler: slow, inline: true, input: = now(), next: rest }
                      rest: { type: timer, after: 1h, next: done }
                      done: { type: end }
                    """);
            assertThat(rig.timers(rig.start("f"))).containsExactly(Duration.ofHours(4));
            assertThat(seen).hasSize(3).doesNotHaveDuplicates();
        }
    }

    @OnEveryStore
    void anInlineTaskDoesNotRunAfterAStopAPauseOrACancelDuringTheStepBefore(TestStore store) {
        AtomicReference<Consumer<String>> meanwhile = new AtomicReference<>();
        AtomicInteger charges = new AtomicInteger();
        try (Rig rig = new Rig(store)
                .handler("charge", task -> charges.incrementAndGet())
                .handler("slow", task -> {
                    meanwhile.get().accept(task.instanceId());
                    return null;
                })) {
            Sluice other = rig.otherNode();
            rig.publish("""
                    key: job
                    start: slow
                    steps:
                      slow: { type: task, handler: slow, next: charge }
                      charge: { type: task, handler: charge, inline: true, next: done }
                      done: { type: end }
                    """);

            for (Consumer<String> halt : List.<Consumer<String>>of(
                    other.instances()::cancel,
                    other.instances()::pause,
                    id -> other.flows().stop("job"))) {
                meanwhile.set(halt);
                rig.start("job");
            }
            assertThat(charges).hasValue(0);

            other.flows().start("job");
            rig.settle();
            assertThat(charges).hasValue(1);
        }
    }

    @OnEveryStore
    void aFailedGuardDecidesAgainWithoutRunningTheHandlerAgain(TestStore store) {
        AtomicInteger runs = new AtomicInteger();
        try (Rig rig = new Rig(store)) {
            rig.handler("meddle", task -> {
                rig.sluice().instances().pause(task.instanceId());
                rig.sluice()
                        .instances()
                        .changeVariables(task.instanceId(), Map.of("theirs", 1, "both", "operator"), List.of());
                task.set("both", "handler");
                return runs.incrementAndGet();
            });
            rig.publish(oneTask("type: task, handler: meddle, result: mine"));

            String id = rig.start("job");
            assertThat(rig.path(id)).containsExactly("work");
            rig.sluice().instances().resume(id);
            rig.settle();

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables()).isEqualTo(Map.of("theirs", 1, "mine", 1, "both", "handler"));
        }
    }
}
