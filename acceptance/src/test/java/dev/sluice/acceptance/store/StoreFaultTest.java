package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.document;
import static dev.sluice.acceptance.store.Rows.head;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.unit;
import static dev.sluice.acceptance.store.Rows.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.acceptance.CuttableProxy;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.commit.Intercepted;
import dev.sluice.internal.store.commit.Intercepted.Point;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.row.StoreException.Kind;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

class StoreFaultTest extends StoreTest {
    @OnEveryStore
    void aCommitOfUnknownOutcomeIsAppliedOnce(TestStore store) {
        open(store);
        commit(creating(instance("i")));
        long revision = 1;
        // The second loss is of the transaction that settles the first.
        for (List<Point> losses : List.of(
                List.of(Point.WRITTEN),
                List.of(Point.COMMITTED),
                List.of(Point.WRITTEN, Point.COMMITTED),
                List.of(Point.COMMITTED, Point.COMMITTED),
                List.of(Point.COMMITTED, Point.WRITTEN))) {
            Deque<Point> toCome = new ArrayDeque<>(losses);
            Intercepted lossy = new Intercepted(repository, point -> {
                if (point == toCome.peekFirst()) {
                    throw new StoreException(Kind.OUTCOME_UNKNOWN, "lost at " + toCome.removeFirst(), null);
                }
            });

            assertThat(lossy.commit(update("i")))
                    .isEqualTo(new CommitResult.Committed(head(InstanceStatus.ACTIVE, ++revision)));
            assertThat(live("i").head().revision()).isEqualTo(revision);
            assertThat(toCome).isEmpty();
        }
    }

    @OnEveryStore
    void aCommitThatCannotBeSettledSaysSo(TestStore store) {
        open(store);
        AtomicBoolean isAway = new AtomicBoolean();
        Intercepted lossy = new Intercepted(repository, point -> {
            if (isAway.get() || point == Point.COMMITTED) {
                throw new StoreException(
                        isAway.getAndSet(true) ? Kind.UNAVAILABLE : Kind.OUTCOME_UNKNOWN, "away", null);
            }
        });

        assertThat(kindOf(lossy.commit(creating(instance("i"))))).isEqualTo(Kind.OUTCOME_UNKNOWN);
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void aConnectionCutAtItsCommitLosesAndDoublesNothing(TestStore store) throws IOException {
        open(store);
        commit(creating(instance("i")));
        long revision = 1;
        for (int round = 0; round < 4; round++) {
            boolean isDelivered = round % 2 == 1;
            // With a guess at the head, PostgreSQL is sent the whole transaction at once.
            UnitOfWork.Builder unit =
                    round < 2 ? update("i") : update("i").seen(live("i").head());
            try (CuttableProxy proxy = new CuttableProxy(database);
                    EngineRepository node = StoreUrls.resolve(proxy.url()).open()) {
                proxy.cutOnceAt(store == TestStore.MONGODB ? "commitTransaction" : "COMMIT\0", isDelivered);

                Rows.commit(node, unit);

                assertThat(proxy.hasSprung()).isTrue();
                assertThat(live("i").head().revision()).isEqualTo(++revision);
            }
        }
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE, TestStore.PGBOUNCER})
    void aStoreIsUnavailableWhileItsDatabaseIsAwayAndRecoversAlone(TestStore store)
            throws IOException, InterruptedException {
        open(store);
        try (CuttableProxy proxy = new CuttableProxy(database);
                EngineRepository node = StoreUrls.resolve(proxy.url()).open()) {
            Semaphore hints = new Semaphore(0);
            node.ensureIndexes();
            node.onDueWorkHint(hints::release);
            Rows.commit(node, creating(instance("i")));

            proxy.cut();
            assertThat(kindOf(node.commitWork(update("i").build()))).isEqualTo(Kind.UNAVAILABLE);
            assertThatThrownBy(() -> node.findTask("t1"))
                    .isInstanceOfSatisfying(
                            StoreException.class, e -> assertThat(e.kind()).isEqualTo(Kind.UNAVAILABLE));

            proxy.mend();
            for (int n = 0; n < 600 && !hints.tryAcquire(50, TimeUnit.MILLISECONDS); n++) {
                repository.hintDueWork();
                assertThat(n).as("hints sent without one arriving").isLessThan(599);
            }
            Rows.commit(node, update("i"));
            assertThat(live("i").head().revision()).isEqualTo(2);
        }
    }

    @OnEveryStore(except = TestStore.MEMORY)
    void aClosedStoreIsUnavailable(TestStore store) {
        open(store);
        commit(creating(instance("i")));
        repository.close();

        assertThat(kindOf(attempt(update("i")))).isEqualTo(Kind.UNAVAILABLE);
        assertThatThrownBy(() -> repository.findTask("t1")).isInstanceOf(StoreException.class);
    }

    @OnEveryStore(except = TestStore.MEMORY)
    void aUnitThatTheDatabaseRefusesFailsAloneAndLeavesNothing(TestStore store) {
        open(store);
        UnitOfWork.Builder bad = creating(instance("bad"));
        switch (store) {
            // Too long for an index; too large for a document; refused by the store's own code, half-way through.
            case POSTGRESQL ->
                bad.put(document(
                        Shelf.INBOX,
                        new Random(1)
                                .ints(9_000, '!', '~')
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining())));
            case MONGODB -> bad.history("x".repeat(17 << 20));
            default -> bad.deleteAll(Shelf.INBOX.key("no prefix"));
        }

        List<CommitResult> results = repository.commitWork(
                Stream.of(creating(instance("a")), bad, creating(instance("b")), creating(instance("c")))
                        .map(UnitOfWork.Builder::build)
                        .toList());

        assertThat(results.get(1)).isInstanceOf(CommitResult.Failed.class);
        assertThat(List.of(results.get(0), results.get(2), results.get(3))).allSatisfy(Rows::assertCommitted);
        assertThat(repository.findInstances(InstanceTable.LIVE, List.of("a", "b", "c", "bad")))
                .extracting(InstanceRow::id)
                .containsExactlyInAnyOrder("a", "b", "c");
    }

    @OnEveryStore
    void insertingWhatExistsIsContentionAndAppliesNothing(TestStore store) {
        open(store);
        OutboxRow event = new OutboxRow("s", 1, FLOW, 1, "[]");
        commit(creating(instance("i")).createTask(pending("t1", 1)).outbox(event));

        for (UnitOfWork.Builder duplicate :
                List.of(creating(instance("i")), unit().createTask(pending("t1", 2)), unit().outbox(event))) {
            AtomicInteger attempts = new AtomicInteger();
            // Only contention is tried again, and this spares the test the rest of the attempts.
            Intercepted impatient = new Intercepted(repository, point -> {
                if (point == Point.BEGINNING && attempts.incrementAndGet() > 1) {
                    throw new IllegalStateException("tried again");
                }
            });
            assertThat(impatient.commit(duplicate.createTask(pending("x1", 1))))
                    .isInstanceOf(CommitResult.Failed.class);
            assertThat(attempts).hasValue(2);
        }
        assertThat(repository.findTasks(List.of("t1", "x1"))).containsExactly(pending("t1", 1));
    }

    private static Kind kindOf(CommitResult result) {
        assertThat(result).isInstanceOf(CommitResult.Failed.class);
        RuntimeException cause = ((CommitResult.Failed) result).cause();
        assertThat(cause).isInstanceOf(StoreException.class);
        return ((StoreException) cause).kind();
    }
}
