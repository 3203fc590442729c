package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Tasks;
import dev.sluice.Throttle;
import dev.sluice.ThrottleLimit;
import dev.sluice.Throttles;
import dev.sluice.Warning;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.operation.ThrottleDecisions;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final String CALL = "type: task, handler: call, throttle: api";
    private static final String JOB = "type: external, topic: jobs, throttle: api";

    private final List<String> began = new CopyOnWriteArrayList<>();

    static String flow(String key, String step) {
        return "key: " + key + "\nstart: a\nsteps: { a: { " + step + ", next: z }, z: { type: end } }";
    }

    static List<String> startMany(Rig rig, String flow, int count) {
        Sluice sluice = rig.sluice();
        List<String> ids = new CopyOnWriteArrayList<>();
        Rig.race(Collections.<Runnable>nCopies(
                count, () -> ids.add(sluice.instances().start(flow, Map.of()).id())));
        return ids;
    }

    private Rig rig(TestStore store, ThrottleLimit limit) {
        return new Rig(store)
                .handler("call", task -> began.add(task.flow()))
                .configure(builder -> builder.throttle("api", limit));
    }

    private static Throttle api(Rig rig) {
        return rig.sluice().throttles().get("api");
    }

    private static String reason(Rig rig, String id) {
        return rig.get(id).waits().getFirst().reason();
    }

    @OnEveryStore
    void threeNodesShareOneRateAndUseAllOfIt(TestStore store) {
        try (Rig rig = rig(store, ThrottleLimit.ofRate("20/s"))) {
            rig.otherNode();
            rig.otherNode();
            rig.publish(flow("f", CALL + ", inline: true, timeLimit: 1s"));
            startMany(rig, "f", 8);
            rig.settle();
            rig.advance("400ms");
            List<String> ids = startMany(rig, "f", 57);
            rig.settle();

            assertThat(began).hasSize(20);
            assertThat(api(rig))
                    .returns(45L, Throttle::waiting)
                    .returns(0, Throttle::running)
                    .returns(ManualClock.START.plusSeconds(1), Throttle::nextAt);
            assertThat(ids.stream()
                            .map(rig::get)
                            .flatMap(instance -> instance.waits().stream())
                            .findFirst()
                            .orElseThrow()
                            .reason())
                    .startsWith("Waiting for the throttle api, which allows 20/s.");
            List<Integer> totals = new ArrayList<>();
            for (String time : List.of("599ms", "1ms", "400ms", "1h", "1s")) {
                rig.advance(time);
                totals.add(began.size());
            }
            assertThat(totals).containsExactly(20, 28, 40, 60, 65);
            assertThat(rig.sluice().flows().metrics("f").completed()).isEqualTo(65);
        }
    }

    @Test
    void anAttemptClaimedBeforeTheRateWasSetGivesBackNoStartOfAnother() {
        try (Rig rig = rig(TestStore.MEMORY, ThrottleLimit.ofRate("1/min"))) {
            rig.publish(flow("f", CALL));
            rig.start("f");
            rig.settle();

            var neverBegun = new ThrottleDecisions.Correction(rig.clock.millis(), null, null);
            rig.node()
                    .decider
                    .decide(Request.ofEngine(), facts -> ThrottleDecisions.correct(facts, "api", List.of(neverBegun)));
            rig.start("f");
            rig.settle();

            assertThat(began).hasSize(1);
            rig.advance("1m");
            assertThat(began).hasSize(2);
        }
    }

    @OnEveryStore
    void nodesAndWorkersTogetherNeverPassALimitOnConcurrency(TestStore store) {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CompletableFuture<Void> full = new CompletableFuture<>();
        Runnable work = () -> {
            if (most.accumulateAndGet(running.incrementAndGet(), Math::max) >= 3) {
                full.complete(null);
            }
            full.join();
            LockSupport.parkNanos(2_000_000);
            running.decrementAndGet();
        };
        try (Rig rig = new Rig(store).handler("call", task -> {
            work.run();
            return null;
        })) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode(), rig.otherNode());
            rig.sluice().throttles().set("api", ThrottleLimit.ofConcurrent(3));
            rig.publish(flow("calls", CALL));
            rig.publish(flow("jobs", JOB));
            startMany(rig, "jobs", 12);
            startMany(rig, "calls", 24);

            AtomicInteger jobsLeft = new AtomicInteger(12);
            Rig.race(nodes.stream()
                    .<Runnable>map(node -> () -> Rig.await("the jobs", () -> {
                        for (FetchedTask task : node.tasks().fetch(Fetch.of("worker", "jobs"))) {
                            work.run();
                            node.tasks().complete(task.id(), task.token(), Map.of());
                            jobsLeft.decrementAndGet();
                        }
                        return jobsLeft.get() == 0;
                    }))
                    .toList());
            rig.settle();

            assertThat(most).hasValue(3);
            assertThat(rig.sluice().flows().metrics("calls").completed()).isEqualTo(24);
            assertThat(api(rig).running()).isZero();
        }
    }

    @OnEveryStore(except = TestStore.SQLITE)
    void theShareOfADeadNodeComesBackWithItsLeases(TestStore store) {
        AtomicBoolean isDead = new AtomicBoolean();
        CompletableFuture<Void> never = new CompletableFuture<>();
        try (Rig rig = new Rig(store)) {
            rig.sluice().throttles().set("api", ThrottleLimit.ofConcurrent(2));
            rig.publish(flow("f", CALL));
            Sluice doomed = rig.addNode(builder -> builder.handler("call", task -> never.get())
                    .shutdownTimeout(Duration.ofMillis(1))
                    .store(WatchedStore.cutOffWhen(rig.database, isDead::get)));
            startMany(rig, "f", 5);
            Rig.await("two attempts", () -> api(rig).running() == 2);
            isDead.set(true);
            rig.close(doomed);
            rig.addNode(builder -> builder.handler("call", task -> began.add(task.instanceId())));

            rig.advance("29s");
            assertThat(began).isEmpty();
            rig.advance("1s");
            assertThat(began).hasSize(5);
            rig.node().deleteExpiredDocuments();
            assertThat(rig.node().store.scanDocuments(Shelf.THROTTLE_PERMITS, "", null, 9))
                    .isEmpty();
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aHandlerCountsForAsLongAsItRunsWhateverBecomesOfItsStep(TestStore store) {
        for (boolean timesOut : List.of(false, true)) {
            began.clear();
            CompletableFuture<Void> answer = new CompletableFuture<>();
            try (Rig rig = rig(store, ThrottleLimit.ofConcurrent(1))
                    .handler("hang", task -> began.add("hang") ? answer.join() : null)) {
                rig.publish(flow(
                        "slow",
                        "type: task, handler: hang, throttle: api, retry: { attempts: 1 }"
                                + (timesOut ? ", timeLimit: 5s" : "")));
                rig.publish(flow("next", CALL));
                String slow = rig.sluice().instances().start("slow", Map.of()).id();
                Rig.await("the handler", () -> !began.isEmpty());
                String next = rig.sluice().instances().start("next", Map.of()).id();
                if (timesOut) {
                    rig.clock.advance(Duration.ofSeconds(5));
                    Rig.await("the time limit", () -> !rig.openIncidents(slow).isEmpty());
                } else {
                    rig.sluice().instances().cancel(slow);
                }
                Node other = Internals.of(rig.otherNode()).node();
                for (int renewal = 0; renewal < 3; renewal++) {
                    rig.clock.advance(Duration.ofSeconds(20));
                    rig.node().renewLeases();
                    other.poll();
                }

                assertThat(reason(rig, next)).isEqualTo("Waiting for the throttle api, which allows 1 at once.");
                assertThat(began).containsExactly("hang");
                answer.complete(null);
                Rig.await("the next", () -> began.contains("next"));
            }
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aWorkerCountsUntilItAnswersOrItsLeaseRunsOut(TestStore store) {
        try (Rig rig = rig(store, ThrottleLimit.ofConcurrent(1))) {
            rig.publish(flow("f", JOB));
            startMany(rig, "f", 4);
            Tasks tasks = rig.sluice().tasks();

            FetchedTask late = rig.fetch("jobs").getFirst();
            tasks.extend(late.id(), late.token(), Duration.ofMinutes(10));
            rig.sluice().instances().cancel(late.instanceId());
            rig.advance("9m");
            assertThat(rig.fetch("jobs")).isEmpty();
            Rig.assertRefused(
                    SluiceException.Code.NOT_FOUND, "no task", () -> tasks.complete(late.id(), late.token(), Map.of()));

            FetchedTask failing = rig.fetch("jobs").getFirst();
            tasks.fail(failing.id(), failing.token(), "It did not work");

            assertThat(rig.fetch("jobs")).hasSize(1);
            rig.advance("59s");
            assertThat(rig.fetch("jobs")).isEmpty();
            rig.advance("1s");
            assertThat(rig.fetch("jobs")).hasSize(1);
        }
    }

    @OnEveryStore
    void flowsTakeTurnsWhoeverDoesTheirWork(TestStore store) {
        try (Rig rig = rig(store, ThrottleLimit.ofRate("6/s"))) {
            rig.publish(flow("big", CALL));
            rig.publish(flow("small", CALL));
            rig.publish(flow("jobs", JOB));
            startMany(rig, "big", 30);
            rig.settle();
            startMany(rig, "small", 4);
            startMany(rig, "jobs", 2);
            assertThat(rig.fetch("jobs")).isEmpty();
            rig.settle();
            assertThat(api(rig).queues())
                    .extracting(
                            Throttle.Queue::flow,
                            Throttle.Queue::handler,
                            Throttle.Queue::topic,
                            Throttle.Queue::waiting)
                    .containsExactly(
                            tuple("big", "call", null, 24L),
                            tuple("jobs", null, "jobs", 2L),
                            tuple("small", "call", null, 4L));

            began.clear();
            rig.advance("1s");
            assertThat(began).containsExactlyInAnyOrder("big", "big", "small", "small");
            assertThat(rig.fetch("jobs")).hasSize(2);

            began.clear();
            rig.advance("1s");
            assertThat(began).containsExactlyInAnyOrder("big", "big", "big", "big", "small", "small");
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void nothingIsKeptForAWorkerThatHasGoneOrAFlowThatIsStopped(TestStore store) {
        for (Consumer<Rig> goesAway : List.<Consumer<Rig>>of(
                rig -> rig.advance("3s"), rig -> rig.sluice().flows().stop("jobs"))) {
            began.clear();
            try (Rig rig = rig(store, ThrottleLimit.ofRate("1/h"))) {
                rig.publish(flow("jobs", JOB));
                rig.publish(flow("calls", CALL));
                startMany(rig, "jobs", 2);
                assertThat(rig.fetch("jobs")).hasSize(1);
                rig.start("calls");
                rig.sluice().throttles().set("api", ThrottleLimit.ofConcurrent(2));
                rig.settle();
                assertThat(began).isEmpty();

                goesAway.accept(rig);
                rig.settle();
                assertThat(began).hasSize(1);
            }
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aPausedInstanceUsesNoneOfTheRate(TestStore store) {
        try (Rig rig = rig(store, ThrottleLimit.ofConcurrent(0))) {
            rig.publish(flow("calls", CALL));
            rig.publish(flow("jobs", JOB));
            for (String flow : List.of("calls", "jobs")) {
                // Each gives its start back, which the next claim must see whichever thread is storing it.
                startMany(rig, flow, 40).forEach(rig.sluice().instances()::pause);
                rig.advance("1s");
                rig.start(flow);
            }

            rig.sluice().throttles().set("api", ThrottleLimit.ofRate("2/h"));
            rig.settle();

            assertThat(began).hasSize(1);
            assertThat(rig.fetch("jobs")).hasSize(1);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void anAttemptThatBeginsLateCountsFromThen(TestStore store) {
        try (Rig rig = rig(store, ThrottleLimit.ofRate("1/s"))) {
            AtomicBoolean isSlow = new AtomicBoolean(true);
            rig.configure(builder -> builder.store(WatchedStore.ofUnits(rig.database, unit -> {
                if (!unit.rows().updatedTasks().isEmpty() && isSlow.getAndSet(false)) {
                    rig.clock.advance(Duration.ofMillis(300));
                }
            })));
            rig.publish(flow("f", CALL));
            rig.start("f");
            rig.start("f");

            rig.advance("999ms");
            assertThat(began).hasSize(1);
            rig.advance("1ms");
            assertThat(began).hasSize(2);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void oneThatIsAWholePeriodLateIsClaimedAnew(TestStore store) {
        for (String step : List.of(CALL, JOB)) {
            try (Rig rig = rig(store, ThrottleLimit.ofRate("1/s"))) {
                AtomicInteger claims = new AtomicInteger();
                rig.configure(builder -> builder.store(WatchedStore.ofUnits(rig.database, unit -> {
                    if (!unit.rows().updatedTasks().isEmpty() && claims.incrementAndGet() == 1) {
                        rig.clock.advance(Duration.ofSeconds(1));
                    }
                })));
                began.clear();
                rig.publish(flow("f", step));
                rig.start("f");

                assertThat(rig.fetch("jobs").size() + began.size()).isOne();
                assertThat(claims).hasValueGreaterThan(1);
            }
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aMigrationAddsChangesAndRemovesAThrottle(TestStore store) {
        try (Rig rig = rig(store, ThrottleLimit.ofConcurrent(0))) {
            rig.sluice().throttles().set("other", ThrottleLimit.ofConcurrent(1));
            rig.publish(flow("f", "type: external, topic: jobs"));
            startMany(rig, "f", 3);
            List<Integer> fetched = new ArrayList<>();
            for (String throttle : List.of(", throttle: api", ", throttle: other", "")) {
                rig.publish(flow("f", "type: external, topic: jobs" + throttle), InFlight.MIGRATE);
                rig.settle();
                fetched.add(rig.fetch("jobs").size());
            }

            assertThat(fetched).containsExactly(0, 1, 2);
            assertThat(rig.sluice().throttles().get("other").running()).isOne();
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aNameThatNobodyHasSetWarnsAndDoesNotLimit(TestStore store) {
        try (Rig rig = new Rig(store)) {
            assertThat(rig.publish(flow("f", JOB)).warnings())
                    .extracting(Warning::path)
                    .containsExactly("/steps/a/throttle");
            startMany(rig, "f", 3);
            assertThat(rig.sluice().throttles().list())
                    .extracting(Throttle::name, Throttle::setAt, Throttle::waiting)
                    .containsExactly(tuple("api", null, 3L));
            assertThat(rig.fetch("jobs")).hasSize(3);

            rig.sluice().throttles().set("api", ThrottleLimit.ofConcurrent(3));
            assertThat(rig.publish(flow("g", JOB)).warnings()).isEmpty();
            rig.start("g");
            assertThat(rig.fetch("jobs")).isEmpty();

            rig.sluice().throttles().delete("api");
            assertThat(rig.fetch("jobs")).hasSize(1);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void whatAnOperatorSetsOutlastsARestartUntilTheSettingsChange(TestStore store) {
        AtomicReference<String> configured = new AtomicReference<>("10/s");
        try (Rig rig =
                new Rig(store).configure(builder -> builder.throttle("api", ThrottleLimit.ofRate(configured.get())))) {
            rig.sluice().throttles().set("api", ThrottleLimit.ofRate("1/s"));
            rig.restart();
            assertThat(api(rig).rate()).isEqualTo("1/s");

            configured.set("20/s");
            rig.restart();
            assertThat(api(rig).rate()).isEqualTo("20/s");
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aFlowWithoutThemTouchesNothingOfThrottles(TestStore store) {
        List<String> touched = new CopyOnWriteArrayList<>();
        try (Rig rig = rig(store, ThrottleLimit.ofRate("1/s"))) {
            rig.configure(builder -> builder.store(WatchedStore.of(
                    rig.database, (method, arguments) -> touched.add(method + Arrays.deepToString(arguments)))));
            rig.publish(flow("calls", "type: task, handler: call"));
            rig.publish(flow("jobs", "type: external, topic: jobs"));
            touched.clear();

            rig.start("calls");
            rig.start("jobs");
            rig.fetch("jobs").forEach(task -> rig.sluice().tasks().complete(task.id(), task.token(), Map.of()));

            assertThat(touched)
                    .anyMatch(call -> call.contains("queue=calls/HANDLER/call,"))
                    .filteredOn(call -> !call.startsWith("findExpiredDocuments"))
                    .noneMatch(call -> call.matches("(?is).*(throttle|priority|(find|skim)DueTasks).*"));
        }
    }

    @Test
    void mistakesAreRefusedWithTheirCause() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            Map.of(
                            "type: external, throttle: api", "a person's task is never held back",
                            "type: task, handler: log, throttle: a/b", "cannot be a throttle's name",
                            "type: task, handler: log, throttle: = name", "cannot be an expression")
                    .forEach((step, cause) -> Rig.assertRefused(
                            SluiceException.Code.INVALID_FLOW, cause, () -> rig.publish(flow("f", step))));
            Throttles throttles = rig.sluice().throttles();
            Rig.assertRefused(
                    SluiceException.Code.BAD_REQUEST,
                    "needs rate, concurrent or both",
                    () -> throttles.set("api", new ThrottleLimit(null, null)));
            Rig.assertRefused(
                    SluiceException.Code.BAD_REQUEST,
                    "throttle's name",
                    () -> throttles.set("a\0", ThrottleLimit.ofConcurrent(1)));
            Rig.assertRefused(SluiceException.Code.NOT_FOUND, "No throttle", () -> throttles.get("a\0"));
        }
    }
}
