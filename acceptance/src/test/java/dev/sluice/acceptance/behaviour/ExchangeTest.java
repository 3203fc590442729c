package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.BAD_REQUEST;
import static dev.sluice.SluiceException.Code.LEASE_LOST;
import static dev.sluice.SluiceException.Code.NOT_FOUND;
import static dev.sluice.SluiceException.Code.TOO_LARGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Exchange;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.TaskAnswer;
import dev.sluice.Tasks;
import dev.sluice.VariableChange;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.row.StoreException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

class ExchangeTest {
    private static final String FLOW = """
        key: order
        start: pack
        steps:
          pack:
            type: external
            topic: pack
            retry: { attempts: 2, delay: 1h }
            next: ship
            catch: { gone: { error: gone, next: done } }
          ship: { type: external, topic: ship, next: done }
          done: { type: end }
        """;

    private static final String CHAIN = """
        key: chain
        start: first
        steps:
          first: { type: external, topic: work, retry: { attempts: 1 }, next: second }
          second: { type: external, topic: work, retry: { attempts: 1 }, next: third }
          third: { type: external, topic: work, input: = note, next: done }
          done: { type: end }
        """;
    private static final Fetch ONE = Fetch.of("w", "work");

    private static List<FetchedTask> nextAfter(Rig rig, FetchedTask task, Fetch fetch) {
        Exchange.Result result = rig.sluice()
                .tasks()
                .exchange(Exchange.of(List.of(done(task, Map.of()))).thenFetch(fetch));
        assertThat(codes(result.answers())).containsOnlyNulls();
        return result.tasks();
    }

    private static FetchedTask firstOfChain(Rig rig) {
        rig.publish(CHAIN);
        rig.start("chain");
        return rig.fetch("work").getFirst();
    }

    private static List<FetchedTask> fetched(Rig rig, int count) {
        rig.publish(FLOW);
        IntStream.range(0, count).forEach(i -> rig.sluice().instances().start("order", Map.of()));
        rig.settle();
        return rig.fetch("pack");
    }

    private static TaskAnswer done(FetchedTask task, Map<String, ?> variables) {
        return new TaskAnswer.Completed(task.id(), task.token(), variables);
    }

    private static List<SluiceException.Code> codes(List<Exchange.Receipt> receipts) {
        return receipts.stream()
                .map(receipt -> receipt.failure() == null ? null : ((SluiceException) receipt.failure()).code())
                .toList();
    }

    @OnEveryStore
    void eachAnswerStandsOrFallsAloneAndTheFetchSeesWhatTheyLedTo(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<FetchedTask> tasks = fetched(rig, 6);
            rig.sluice().instances().cancel(tasks.get(5).instanceId());
            List<TaskAnswer> answers = List.of(
                    done(tasks.get(0), Map.of("text", "x".repeat(2 << 20))),
                    done(tasks.get(1), Map.of("boxes", 2)),
                    new TaskAnswer.Failed(tasks.get(2).id(), tasks.get(2).token(), "No tape"),
                    new TaskAnswer.Raised(tasks.get(3).id(), tasks.get(3).token(), new BusinessError("gone")),
                    new TaskAnswer.Completed(tasks.get(4).id(), "another's", Map.of()),
                    done(tasks.get(5), Map.of()));

            Exchange.Result result = rig.sluice()
                    .tasks()
                    .exchange(
                            Exchange.of(answers).thenFetch(Fetch.of("w", "ship").max(9)));

            assertThat(codes(result.answers())).containsExactly(TOO_LARGE, null, null, null, LEASE_LOST, NOT_FOUND);
            assertThat(result.tasks()).singleElement().satisfies(next -> {
                assertThat(next.instanceId()).isEqualTo(tasks.get(1).instanceId());
                assertThat(next.variables().get("boxes")).isEqualTo(2);
            });
            assertThat(rig.history(tasks.get(2).instanceId(), "attempt.failed")).hasSize(1);
            assertThat(rig.get(tasks.get(3).instanceId()).state()).isEqualTo(Instance.State.COMPLETED);

            Exchange.Result repeated = rig.sluice().tasks().exchange(Exchange.of(answers.subList(1, 4)));
            assertThat(codes(repeated.answers())).containsExactly(null, LEASE_LOST, NOT_FOUND);
            assertThat(rig.history(tasks.get(2).instanceId(), "attempt.failed")).hasSize(1);
        }
    }

    @OnEveryStore
    void onlyTheLeasesThatAreStillHeldAreExtended(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<FetchedTask> tasks = fetched(rig, 3);
            rig.sluice().tasks().complete(tasks.get(2).id(), tasks.get(2).token(), Map.of());
            List<Exchange.Lease> leases = List.of(
                    new Exchange.Lease(tasks.get(0).id(), tasks.get(0).token()),
                    new Exchange.Lease(tasks.get(0).id(), "another's"),
                    new Exchange.Lease(tasks.get(1).id(), "another's"),
                    new Exchange.Lease(tasks.get(2).id(), tasks.get(2).token()));

            Exchange.Result result =
                    rig.sluice().tasks().exchange(Exchange.of(List.of()).extend(leases, Duration.ofHours(1)));
            assertThat(codes(result.leases())).containsExactly(null, LEASE_LOST, LEASE_LOST, NOT_FOUND);

            rig.advance("30m");
            result = rig.sluice()
                    .tasks()
                    .exchange(Exchange.of(List.of(done(tasks.get(0), Map.of()), done(tasks.get(1), Map.of()))));
            assertThat(codes(result.answers())).containsExactly(null, LEASE_LOST);
        }
    }

    @OnEveryStore
    void aRequestThatIsRefusedHasRecordedNothing(TestStore store) {
        try (Rig rig = new Rig(store)) {
            FetchedTask task = fetched(rig, 1).getFirst();
            Tasks tasks = rig.sluice().tasks();
            Exchange answer = Exchange.of(List.of(done(task, Map.of())));
            Fetch fetch = Fetch.of("w", "ship");

            Rig.assertRefused(BAD_REQUEST, "max", () -> tasks.exchange(answer.thenFetch(fetch.max(0))));
            Rig.assertRefused(
                    BAD_REQUEST,
                    "cannot wait",
                    () -> tasks.exchange(answer.thenFetch(fetch.waitUpTo(Duration.ofSeconds(1)))));
            Rig.assertRefused(
                    BAD_REQUEST,
                    "at most 1000",
                    () -> tasks.exchange(Exchange.of(Collections.nCopies(1_001, done(task, Map.of())))));
            assertThat(rig.waitingAt(task.instanceId())).containsExactly("pack");
        }
    }

    @OnEveryStore
    void theAnswersShareCommits(TestStore store) {
        TestDatabase database = store.create();
        List<Integer> groups = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(database)) {
            rig.addNode(builder -> builder.store(WatchedStore.of(database, (method, arguments) -> {
                if (method.equals("commitPromptly")) {
                    groups.add(((List<?>) arguments[0]).size());
                    // As a flush would, on a store that has none.
                    LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
                }
            })));
            rig.publish(FLOW);
            Rig.race(Collections.<Runnable>nCopies(
                    100, () -> rig.sluice().instances().start("order", Map.of())));
            rig.settle();
            List<TaskAnswer> answers =
                    rig.fetch("pack").stream().map(task -> done(task, Map.of())).toList();
            groups.clear();

            assertThat(codes(rig.sluice().tasks().exchange(Exchange.of(answers)).answers()))
                    .hasSize(100)
                    .containsOnlyNulls();
            assertThat(groups).hasSizeBetween(1, 50);
        }
    }

    @OnEveryStore
    void aChainOfTasksNeedsNoClaimAndNoRead(TestStore store) {
        TestDatabase database = store.create();
        List<String> calls = new CopyOnWriteArrayList<>();
        Thread caller = Thread.currentThread();
        try (Rig rig = new Rig(database)) {
            rig.addNode(builder -> builder.store(WatchedStore.of(database, (method, arguments) -> {
                if (Thread.currentThread().equals(caller)) {
                    calls.add(method);
                }
            })));
            FetchedTask first = firstOfChain(rig);
            calls.clear();

            FetchedTask second = nextAfter(rig, first, ONE).getFirst();
            FetchedTask third = nextAfter(rig, second, ONE).getFirst();

            assertThat(calls)
                    .contains("findQueueHeads")
                    .doesNotContain("findAndLockDueTasks", "findTask", "findInstance", "skimInstances");
            assertThat(third.step()).isEqualTo("third");
            assertThat(rig.fetch("work")).isEmpty();
            assertThat(nextAfter(rig, third, ONE)).isEmpty();
            assertThat(rig.get(first.instanceId()).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void whatAnAnswerLeadsToPassesNoTaskThatWaits(TestStore store) {
        try (Rig rig = new Rig(store)) {
            FetchedTask first = firstOfChain(rig);
            String waiting = rig.start("chain");
            rig.advance("10ms");

            FetchedTask next = nextAfter(rig, first, ONE).getFirst();

            assertThat(next.instanceId()).isEqualTo(waiting);
            assertThat(nextAfter(rig, next, ONE.max(2)))
                    .extracting(FetchedTask::instanceId)
                    .containsExactlyInAnyOrder(first.instanceId(), waiting);
        }
    }

    @OnEveryStore
    void whatHasChangedOnAnotherNodeSinceTheFetchIsHeeded(TestStore store) {
        try (Rig rig = new Rig(store)) {
            FetchedTask first = firstOfChain(rig);
            Sluice other = rig.otherNode();

            other.flows().stop("chain");
            assertThat(nextAfter(rig, first, ONE)).isEmpty();
            other.flows().start("chain");
            rig.settle();
            FetchedTask second = rig.fetch("work").getFirst();
            other.instances().changeVariables(first.instanceId(), VariableChange.of(Map.of("note", "late"), List.of()));

            assertThat(nextAfter(rig, second, ONE))
                    .singleElement()
                    .satisfies(third -> assertThat(third.input()).isEqualTo("late"));
        }
    }

    @OnEveryStore
    void aWorkerThatHasHungUpCostsTheNextTaskNoAttempt(TestStore store) {
        try (Rig rig = new Rig(store)) {
            assertThat(nextAfter(rig, firstOfChain(rig), ONE.unless(() -> true)))
                    .isEmpty();

            assertThat(rig.fetch("work")).singleElement().satisfies(next -> {
                assertThat(next.step()).isEqualTo("second");
                assertThat(next.attempt()).isEqualTo(1);
            });
        }
    }

    @OnEveryStore
    void aTaskThatAnotherAnswerOfTheExchangeHasWithdrawnIsNotHandedOut(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                key: race
                start: split
                steps:
                  split: { type: fork, branches: [long, short], join: first }
                  long: { type: external, topic: work, next: longer }
                  longer: { type: external, topic: work, next: first }
                  short: { type: external, topic: work, next: first }
                  first: { type: join, wait: any, next: done }
                  done: { type: end }
                """);
            for (int round = 0; round < 5; round++) {
                rig.start("race");
                List<TaskAnswer> answers = rig.fetch("work").stream()
                        .sorted(Comparator.comparing(FetchedTask::step))
                        .map(task -> done(task, Map.of()))
                        .toList();

                assertThat(rig.sluice()
                                .tasks()
                                .exchange(Exchange.of(answers).thenFetch(ONE.max(2)))
                                .tasks())
                        .isEmpty();
            }
        }
    }

    @OnEveryStore
    void whatAnAnswerLeadsToPassesNoHigherPriority(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(CHAIN + "priority: = rank\n");
            rig.sluice().instances().start("chain", Map.of("rank", 0));
            String highest =
                    rig.sluice().instances().start("chain", Map.of("rank", 10)).id();
            List<TaskAnswer> answers = rig.fetch("work").reversed().stream()
                    .map(task -> done(task, Map.of()))
                    .toList();
            String waiting =
                    rig.sluice().instances().start("chain", Map.of("rank", 5)).id();

            assertThat(rig.sluice()
                            .tasks()
                            .exchange(Exchange.of(answers).thenFetch(ONE.max(2)))
                            .tasks())
                    .extracting(FetchedTask::instanceId)
                    .containsExactlyInAnyOrder(highest, waiting);
        }
    }

    @OnEveryStore
    void aTaskThatCouldNotBeGivenBackAtOnceCostsNoAttempt(TestStore store) {
        TestDatabase database = store.create();
        AtomicBoolean isAway = new AtomicBoolean(true);
        try (Rig rig = new Rig(database)) {
            rig.addNode(builder -> builder.store(WatchedStore.of(database, (method, arguments) -> {
                if (method.equals("releaseLeases") && isAway.getAndSet(false)) {
                    throw new StoreException(StoreException.Kind.UNAVAILABLE, "away", null);
                }
            })));
            assertThat(nextAfter(rig, firstOfChain(rig), ONE.unless(() -> true)))
                    .isEmpty();
            assertThat(isAway).isFalse();

            rig.advance("15s");

            assertThat(rig.fetch("work"))
                    .singleElement()
                    .satisfies(next -> assertThat(next.attempt()).isEqualTo(1));
        }
    }
}
