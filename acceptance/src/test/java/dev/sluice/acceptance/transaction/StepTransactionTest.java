package dev.sluice.acceptance.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchRuntimeException;

import com.mongodb.client.ClientSession;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.Limits;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.Wait;
import dev.sluice.acceptance.CuttableProxy;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.store.task.TaskRow;
import java.io.IOException;
import java.sql.Connection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A handler's own writes, in one transaction with its step. */
class StepTransactionTest extends ShopTest {
    private final AtomicInteger runs = new AtomicInteger();
    private final Semaphore written = new Semaphore(0);
    private final CompletableFuture<Void> mayReturn = new CompletableFuture<>();

    /** Writes a row, and then waits for the test. */
    private final Handler waiting = task -> {
        runs.incrementAndGet();
        shop.insert(task, "row");
        written.release();
        return mayReturn.join();
    };

    @AfterEach
    void letGo() {
        mayReturn.complete(null);
    }

    @OnSharedStores
    void theWritesOfFailedAttemptsAreGoneAndTheLastComeWithTheStep(TestStore store) {
        open(store, "retry: { attempts: 2, delay: 1s }", task -> {
            shop.insert(task, "attempt " + task.attempt());
            rig.sluice().within(task.transaction(shop.transactionType())).sendTo(task.instanceId(), Event.of("note"));
            if (task.attempt() == 1) {
                throw new IllegalStateException("no");
            }
            return null;
        });
        String id = rig.start("f");
        assertThat(shop.rows(Shop.CHARGES)).isEmpty();

        rig.advance("1s");
        assertThat(shop.rows(Shop.CHARGES)).containsExactly("attempt 2");
        assertThat(rig.waitingAt(id)).containsExactly("after");
        assertThat(rig.history(id, "event.kept")).hasSize(1);
    }

    @OnSharedStores
    void aBusinessErrorAndAnOutcomePastALimitRollBack(TestStore store) {
        open(store);
        rig.configure(builder -> builder.limits(Limits.defaults().with(Limits.Name.INSTANCE_VARIABLES_BYTES, 1_000)));
        publish("catch: { refused: { error: declined, next: z } }", task -> {
            shop.insert(task, "row");
            if (task.variables().isEmpty()) {
                throw new BusinessError("declined");
            }
            task.set("more", "x".repeat(600));
            return null;
        });

        assertThat(rig.get(rig.start("f")).state()).isEqualTo(Instance.State.COMPLETED);
        assertThat(rig.openIncidents(rig.start("f", Map.of("some", "x".repeat(600)))))
                .hasSize(1);
        assertThat(shop.rows(Shop.CHARGES)).isEmpty();
    }

    @OnSharedStores
    void aFailedGuardNeitherLosesNorRepeatsTheWrites(TestStore store) {
        open(store, "retry: { attempts: 1 }", waiting);
        String id = startAndAwaitWrite();

        // Each would wait if the handler's transaction held anything of the engine's.
        rig.sluice().flows().stop("f");
        rig.sluice().flows().start("f");
        rig.sluice().instances().pause(id);
        rig.sluice().instances().resume(id);
        mayReturn.complete(null);
        rig.settle();

        assertThat(shop.rows(Shop.CHARGES)).containsExactly("row");
        assertThat(rig.waitingAt(id)).containsExactly("after");
        assertThat(rig.history(id, "attempt.failed")).isEmpty();
        assertThat(runs).hasValue(store == TestStore.MONGODB ? 2 : 1);
    }

    @OnSharedStores
    void aCancelledStepRollsBack(TestStore store) {
        open(store, "", waiting);
        String id = startAndAwaitWrite();
        rig.sluice().instances().cancel(id);
        mayReturn.complete(null);
        rig.settle();

        assertThat(shop.rows(Shop.CHARGES)).isEmpty();
        assertThat(rig.history(id, "attempt.late"))
                .singleElement()
                .satisfies(late -> assertThat(late.data()).containsEntry("outcome", "failed"));
    }

    @OnSharedStores
    void onlyAnAttemptThatCommittedIsUndone(TestStore store) {
        open(store);
        List<String> undone = new CopyOnWriteArrayList<>();
        rig.handler("refund", task -> undone.add(task.instanceId()));
        rig.handler("charge", task -> {
            shop.insert(task, task.instanceId());
            written.release();
            return switch (task.instanceId()) {
                case "failed" -> throw new IllegalStateException("no");
                case "interrupted" -> mayReturn.join();
                default -> null;
            };
        });
        rig.publish(flow("undo: refund") + "  refund: { type: task, handler: refund }");
        List<String> ids = List.of("committed", "failed", "interrupted");
        rig.start(NewInstance.of("f").id("committed"));
        rig.start(NewInstance.of("f").id("failed"));
        written.drainPermits();
        rig.sluice().instances().start(NewInstance.of("f").id("interrupted"));
        Rig.await("the handler's write", written::tryAcquire);

        ids.forEach(rig.sluice().instances()::cancelAndUndo);
        mayReturn.complete(null);
        rig.settle();

        assertThat(shop.rows(Shop.CHARGES)).containsExactly("committed");
        assertThat(undone).containsExactly("committed");
        assertThat(ids).allMatch(id -> rig.get(id).state() == Instance.State.CANCELLED);
    }

    @OnSharedStores
    void theHolderOfALostLeaseRollsBack(TestStore store) {
        open(store, "", task -> {
            shop.insert(task, "run " + runs.incrementAndGet());
            written.release();
            return runs.get() == 1 ? mayReturn.join() : null;
        });
        String id = startAndAwaitWrite();
        rig.node()
                .store
                .releaseLeases(
                        rig.node().store.findVisits(id).stream()
                                .map(TaskRow::lease)
                                .toList(),
                        0);
        Rig.await(
                "the next holder", () -> !rig.node().poll() && rig.waitingAt(id).contains("after"));
        mayReturn.complete(null);
        rig.settle();

        assertThat(shop.rows(Shop.CHARGES)).containsExactly("run 2");
    }

    @OnSharedStores
    void aTimeLimitRollsBackAtOnceAndFreesItsPlace(TestStore store) {
        open(store);
        rig.configure(builder -> builder.stepTransactions(1));
        CompletableFuture<RuntimeException> afterwards = new CompletableFuture<>();
        publish("timeLimit: 1s, retry: { attempts: 2, delay: 1s }", task -> {
            shop.insert(task, "attempt " + task.attempt());
            if (task.attempt() == 1) {
                written.release();
                mayReturn.join();
                afterwards.complete(catchRuntimeException(() -> shop.insert(task, "too late")));
            }
            return null;
        });
        String id = startAndAwaitWrite();
        rig.advance("1s");
        rig.advance("1s");
        mayReturn.complete(null);

        assertThat(afterwards.join()).hasStackTraceContaining("attempt is over");
        assertThat(rig.waitingAt(id)).containsExactly("after");
        assertThat(shop.rows(Shop.CHARGES)).containsExactly("attempt 2");
    }

    @OnSharedStores
    void branchesOfOneInstanceEachWriteOnce(TestStore store) {
        open(store);
        rig.handler("charge", task -> {
            shop.insert(task, task.step());
            return null;
        });
        List<String> steps =
                IntStream.range(0, 8).mapToObj(number -> "s" + number).toList();
        rig.publish(
                "{key: f, start: fork, steps: {fork: {type: fork, branches: %s, join: join}, %s join: {type: join, next: z}, z: {type: end}}}"
                        .formatted(
                                steps,
                                steps.stream()
                                        .map(step -> step
                                                + ": {type: task, handler: charge, retry: {attempts: 1}, next: join},")
                                        .collect(Collectors.joining(" "))));

        assertThat(rig.get(rig.start("f")).state()).isEqualTo(Instance.State.COMPLETED);
        assertThat(shop.rows(Shop.CHARGES)).containsExactlyInAnyOrderElementsOf(steps);
    }

    @OnSharedStores
    void onlyAFewAreOpenAtOnceAndTheEngineWorksOn(TestStore store) {
        open(store, "", waiting);
        IntStream.range(0, 20).forEach(number -> rig.sluice().instances().start("f", Map.of()));
        Rig.await("all to ask", () -> runs.get() == 20 && written.availablePermits() >= 4);

        rig.publish("{key: other, start: a, steps: {a: {type: task, handler: log, next: z}, z: {type: end}}}");
        String other = rig.sluice().instances().start("other", Map.of()).id();
        Rig.await("another flow", () -> rig.get(other).state() == Instance.State.COMPLETED);
        assertThat(written.availablePermits()).isEqualTo(4);

        mayReturn.complete(null);
        rig.settle();
        assertThat(shop.rows(Shop.CHARGES)).hasSize(20);
    }

    @Test
    void aHandlerThatWaitsForItsTransactionDoesNotBeginAfterAStop() {
        open(TestStore.POSTGRESQL);
        rig.configure(builder -> builder.stepTransactions(1));
        publish("retry: { attempts: 1 }", waiting);
        startAndAwaitWrite();
        String held = rig.sluice().instances().start("f", Map.of()).id();
        Rig.await("the second to ask", () -> runs.get() == 2);
        rig.sluice().flows().stop("f");
        mayReturn.complete(null);
        rig.settle();
        assertThat(shop.rows(Shop.CHARGES)).hasSize(1);

        rig.sluice().flows().start("f");
        rig.settle();
        assertThat(rig.waitingAt(held)).containsExactly("after");
        assertThat(shop.rows(Shop.CHARGES)).hasSize(2);
    }

    @OnSharedStores
    void anInlineStepThatAsksForOneBecomesATask(TestStore store) {
        open(store, "inline: true, retry: { attempts: 1 }", task -> {
            runs.incrementAndGet();
            shop.insert(task, task.instanceId());
            return null;
        });
        List<String> ids = List.of(rig.start("f"), rig.start("f"));

        assertThat(shop.rows(Shop.CHARGES)).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(rig.history(ids.getFirst(), "attempt.late")).isEmpty();
        assertThat(runs).hasValue(3);
    }

    @OnSharedStores
    void aHandlerCannotCommitByItself(TestStore store) {
        open(store, "retry: { attempts: 1 }", task -> {
            shop.insert(task, "row");
            try (AutoCloseable transaction = task.transaction(shop.transactionType())) {
                if (transaction instanceof Connection connection) {
                    connection.commit();
                } else {
                    ((ClientSession) transaction).commitTransaction();
                }
            }
            return null;
        });

        assertThat(rig.openIncidents(rig.start("f")).getFirst().message()).contains("cannot call commit");
        assertThat(shop.rows(Shop.CHARGES)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1 / 0 | division by zero
            ROLLBACK | ended its step's transaction
            CREATE TEMP TABLE t (a int UNIQUE DEFERRABLE INITIALLY DEFERRED); INSERT INTO t VALUES (1), (1) | duplicate key
            """)
    void aSuccessWhoseWritesPostgresWouldNotCommitIsAFailedAttempt(String statement, String reason) {
        open(TestStore.POSTGRESQL, "retry: { attempts: 1 }", task -> {
            runs.incrementAndGet();
            shop.insert(task, "row");
            var unused = catchRuntimeException(() -> PostgresShop.run(task.transaction(Connection.class), statement));
            return null;
        });

        assertThat(rig.openIncidents(rig.start("f")).getFirst().message()).contains(reason);
        assertThat(shop.rows(Shop.CHARGES)).isEmpty();
        assertThat(runs).hasValue(1);
    }

    @Test
    void handlersThatClashOverADocumentSpendNoAttempt() {
        open(
                TestStore.MONGODB,
                "retry: { attempts: 1 }",
                task -> ((MongoShop) shop)
                        .collection(Shop.ORDERS)
                        .updateOne(task.transaction(ClientSession.class), Filters.empty(), Updates.inc("sold", 1))
                        .getModifiedCount());
        ((MongoShop) shop).collection(Shop.ORDERS).insertOne(new Document("sold", 0));
        Rig.race(
                Collections.<Runnable>nCopies(12, () -> rig.sluice().instances().start("f", Map.of())));
        rig.settle();

        assertThat(((MongoShop) shop).collection(Shop.ORDERS).find().first().getInteger("sold"))
                .isEqualTo(12);
        assertThat(rig.sluice().instances().query().atStep("after").count()).isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, COMMIT, true",
        "POSTGRESQL, COMMIT, false",
        "MONGODB, commitTransaction, true",
        "MONGODB, commitTransaction, false"
    })
    void aCommitWithNoAnswerIsSettled(TestStore store, String word, boolean isDelivered) throws IOException {
        open(store);
        try (CuttableProxy proxy = new CuttableProxy(rig.database);
                Shop behind = Shop.at(proxy.url(), shopName, 10);
                Sluice node = Sluice.builder()
                        .store(behind.store())
                        .handler("charge", task -> {
                            behind.insert(task, "row");
                            if (runs.incrementAndGet() == 1) {
                                proxy.cutOnceAt(word, isDelivered);
                            }
                            return null;
                        })
                        .flows(List.of(FlowFile.of(flow("retry: { attempts: 1 }"))))
                        .build()) {
            // With no loops running, the next commit is the step's.
            String id = node.instances().start("f", Map.of()).id();
            Internals.of(node).node().setAccepting(true);
            Rig.await("the step", Internals.of(node).node()::isQuiet);

            assertThat(proxy.hasSprung()).isTrue();
            assertThat(node.instances().get(id).waits()).extracting(Wait::step).containsExactly("after");
            assertThat(node.instances().history(id))
                    .extracting(HistoryEvent::type)
                    .doesNotContain("attempt.failed", "attempt.late");
            assertThat(shop.rows(Shop.CHARGES)).containsExactly("row");
        }
    }

    private void open(TestStore store, String fields, Handler handler) {
        open(store);
        publish(fields, handler);
    }

    private void publish(String fields, Handler handler) {
        rig.handler("charge", handler).publish(flow(fields));
    }

    private static String flow(String fields) {
        return """
                key: f
                start: charge
                steps:
                  charge: { type: task, handler: charge, next: after, %s }
                  after: { type: external, next: z }
                  z: { type: end }
                """.formatted(fields);
    }

    private String startAndAwaitWrite() {
        String id = rig.sluice().instances().start("f", Map.of()).id();
        Rig.await("the handler's write", written::tryAcquire);
        return id;
    }
}
