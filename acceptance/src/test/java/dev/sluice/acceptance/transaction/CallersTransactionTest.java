package dev.sluice.acceptance.transaction;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.mongodb.client.ClientSession;
import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.FailedRequest;
import dev.sluice.FailedRequests;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.InTransaction;
import dev.sluice.Instance;
import dev.sluice.Limits;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.GaugeValues;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.memory.Staged;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts, events and completions in the application's own transaction. */
class CallersTransactionTest extends ShopTest {
    private static final String ORDER = """
            key: order
            uniqueBusinessKey: true
            triggers: { placed: { event: order.placed, whenStopped: dead-letter } }
            start: approve
            steps:
              approve: { type: external, next: first }
              first: { type: receive, event: note, result: first, next: second }
              second: { type: receive, event: note, result: second, next: z }
              z: { type: end }
            """;

    private static final String SHIPPING =
            "{key: shipping, start: ship, steps: {ship: {type: external, topic: ship, next: z}, z: {type: end}}}";

    @OnSharedStores
    void eachKindOfRequestHappensIfAndOnlyIfItsTransactionCommits(TestStore store) {
        openWithFlows(store);
        String waiting = rig.start(order("waiting"));
        String shipment = rig.start("shipping");
        FetchedTask leased = rig.fetch("ship").getFirst();
        Consumer<InTransaction> requests = sluice -> {
            sluice.start(order("new"));
            sluice.complete(taskOf(waiting), Map.of("approved", true));
            sluice.sendTo(waiting, Event.of("note").data("one"));
            sluice.send(Event.of("note").key("waiting").data("two"));
            sluice.complete(leased.id(), leased.token(), Map.of());
        };

        try (Shop.Work work = shop.begin()) {
            work.insert(Shop.ORDERS, "rolled back");
            requests.accept(in(work));
            rig.settle();
        }
        rig.settle();
        assertThat(rig.sluice().instances().query().count()).isEqualTo(2);
        assertThat(rig.waitingAt(waiting)).containsExactly("approve");
        assertThat(rig.waitingAt(shipment)).containsExactly("ship");

        commit(requests);
        rig.settle();
        assertThat(rig.waitingAt("new")).containsExactly("approve");
        assertThat(rig.get(waiting).variables()).isEqualTo(Map.of("approved", true, "first", "one", "second", "two"));
        assertThat(rig.get(shipment).state()).isEqualTo(Instance.State.COMPLETED);
        assertThat(shop.rows(Shop.ORDERS)).isEmpty();
        assertNothingIsLeft();
    }

    @OnSharedStores
    void eventsForOneInstanceArriveInTheOrderOfTheirCommits(TestStore store) {
        openWithFlows(store);
        rig.node().setAccepting(false);
        commit(sluice ->
                sluice.sendTo(sluice.start(order("o")), Event.of("note").id("0")));
        List<String> ids = IntStream.range(0, 12).mapToObj(Integer::toString).toList();
        ids.stream()
                .skip(1)
                .forEach(id ->
                        commit(sluice -> sluice.sendTo("o", Event.of("note").id(id))));
        rig.node().setAccepting(true);
        rig.otherNode();
        rig.settle();

        assertThat(rig.history("o", "event.kept"))
                .extracting(event -> event.data().get("id"))
                .isEqualTo(ids);
        assertNothingIsLeft();
    }

    @OnSharedStores
    void manyRequestsOfOneTransactionKeepTheirOrder(TestStore store) {
        openWithFlows(store);
        List<String> ids = IntStream.range(0, 70).mapToObj(Integer::toString).toList();
        commit(sluice -> {
            sluice.start(order("o").variables(Map.of("large", "x".repeat(100_000))));
            ids.forEach(id -> sluice.sendTo("o", Event.of("note").id(id)));
        });
        rig.settle();

        assertThat(rig.history("o", "event.kept"))
                .extracting(event -> event.data().get("id"))
                .isEqualTo(ids);
    }

    @OnSharedStores
    void anInstanceIsThereForWhoeverAsksAfterTheCommit(TestStore store) {
        openWithFlows(store);
        rig.node().setAccepting(false);
        try (Shop.Work work = shop.begin()) {
            List.of("read", "told", "cancelled").forEach(id -> in(work).start(order(id)));
            assertRefused(Code.NOT_FOUND, "no instance", () -> rig.get("read"));
            work.commit();
        }

        assertThat(rig.sluice().events().sendTo("told", Event.of("note")).outcome())
                .isEqualTo(Events.Outcome.KEPT);
        assertThat(rig.waitingAt("read")).containsExactly("approve");
        assertThat(rig.sluice().instances().cancel("cancelled").state()).isEqualTo(Instance.State.CANCELLED);
    }

    @OnSharedStores
    void whatCanBeRefusedIsRefusedAtTheCallAndTheTransactionGoesOn(TestStore store) {
        openWithFlows(store);
        rig.start(order("taken"));
        rig.start("shipping");
        FetchedTask expired = rig.fetch("ship").getFirst();
        rig.advance("2m");
        rig.sluice().flows().stop("shipping");
        String task = taskOf("taken");
        Map<String, Object> huge =
                Map.of("huge", "x".repeat(rig.node().settings.limits.get(Limits.Name.VARIABLE_BYTES)));

        commit(sluice -> {
            assertRefused(Code.NOT_FOUND, "no flow", () -> sluice.start("unknown", Map.of()));
            assertRefused(Code.FLOW_STOPPED, "shipping", () -> sluice.start("shipping", Map.of()));
            assertRefused(Code.TOO_LARGE, "huge", () -> sluice.start("order", huge));
            assertRefused(
                    Code.ID_IN_USE,
                    "order",
                    () -> sluice.start(NewInstance.of("shipping").id("taken")));
            assertRefused(
                    Code.DUPLICATE_BUSINESS_KEY,
                    "taken",
                    () -> sluice.start(order("other").businessKey("taken")));
            assertRefused(Code.NOT_FOUND, "no instance", () -> sluice.sendTo("nobody", Event.of("note")));
            assertRefused(Code.NOT_FOUND, "no task", () -> sluice.complete("xgone", Map.of()));
            assertRefused(Code.LEASE_LOST, "lease", () -> sluice.complete(expired.id(), expired.token(), Map.of()));

            // Its own requests count, and a repeat is no error.
            assertThat(List.of(sluice.start(order("taken")), sluice.start(order("own")), sluice.start(order("own"))))
                    .containsExactly("taken", "own", "own");
            assertRefused(
                    Code.DUPLICATE_BUSINESS_KEY,
                    "own",
                    () -> sluice.start(order("other").businessKey("own")));
            assertRefused(
                    Code.ID_IN_USE,
                    "order",
                    () -> sluice.start(NewInstance.of("shipping").id("own")));
            sluice.complete(task, Map.of("approved", true));
            sluice.complete(task, Map.of("approved", true));
            assertRefused(Code.NOT_FOUND, "no task", () -> sluice.complete(task, Map.of("approved", false)));
        });
        rig.sluice().flows().stop("order");
        commit(sluice -> assertRefused(
                Code.FLOW_STOPPED,
                "order",
                () -> sluice.send(Event.of("order.placed").key("k"))));
        rig.settle();

        assertThat(rig.sluice().instances().query().flow("order").list())
                .extracting(Instance::id)
                .containsExactlyInAnyOrder("taken", "own");
        assertThat(rig.get("taken").variables()).containsEntry("approved", true);
        assertNothingIsLeft();
    }

    @OnSharedStores
    void anOpenTransactionHoldsUpNothingAndAStopOnlyHoldsItsInstance(TestStore store) {
        openWithFlows(store);
        String waiting = rig.start(order("waiting"));
        try (Shop.Work work = shop.begin()) {
            in(work).start(order("slow"));
            in(work).sendTo(waiting, Event.of("note").data("late"));

            rig.complete(waiting, "approve", Map.of());
            rig.start(order("quick"));
            rig.publish(ORDER + "name: Orders", InFlight.MIGRATE);
            rig.sluice().flows().stop("order");
            work.commit();
        }
        rig.settle();
        assertThat(rig.sluice().tasks().query().instance("slow").count()).isZero();

        rig.sluice().flows().start("order");
        rig.settle();
        assertThat(rig.sluice().tasks().query().instance("slow").count()).isOne();
        assertThat(rig.get(waiting).variables()).containsEntry("first", "late");
        assertNothingIsLeft();
    }

    @OnSharedStores
    void whatGoesWrongAfterTheCommitIsKeptAndCanBeRetried(TestStore store) {
        openWithFlows(store);
        String task = taskOf(rig.start(order("withdrawn")));
        try (Shop.Work loser = shop.begin()) {
            InTransaction sluice = rig.sluice().actingAs("shop").within(loser.handle());
            sluice.start(order("second").businessKey("k").variables(Map.of("total", 5)));
            sluice.sendTo("second", Event.of("note"));
            sluice.complete(task, Map.of());
            sluice.start(order("unharmed"));

            commit(winner -> winner.start(order("first").businessKey("k")));
            rig.sluice().instances().cancel("withdrawn");
            rig.settle();
            loser.commit();
        }
        rig.settle();

        FailedRequests failed = rig.sluice().failedRequests();
        List<FailedRequest> kept = failed.list(10, null).items();
        assertThat(kept)
                .extracting(FailedRequest::kind, FailedRequest::instanceId, FailedRequest::subject, FailedRequest::by)
                .containsExactly(
                        tuple(FailedRequest.Kind.START, "second", "k", "shop"),
                        tuple(FailedRequest.Kind.EVENT, "second", "note", "shop"),
                        tuple(FailedRequest.Kind.COMPLETION, "withdrawn", task, "shop"));
        assertThat(GaugeValues.of(rig.node())).containsEntry("sluice.requests.failed", 3.0);
        assertThat(kept.getFirst().failure()).contains("business key");
        assertThat(kept.getFirst().data()).isEqualTo(Map.of("total", 5));
        assertThat(rig.waitingAt("unharmed")).containsExactly("approve");

        assertRefused(
                Code.DUPLICATE_BUSINESS_KEY,
                "k",
                () -> failed.retry(kept.getFirst().id()));
        rig.sluice().instances().cancel("first");
        rig.settle();
        failed.retry(kept.get(0).id());
        failed.retry(kept.get(1).id());
        failed.discard(kept.get(2).id());
        assertRefused(
                Code.NOT_FOUND,
                "no failed request",
                () -> failed.retry(kept.getFirst().id()));
        assertThat(rig.get("second").variables()).containsEntry("total", 5);
        assertThat(rig.history("second", "event.kept")).hasSize(1);
        assertNothingIsLeft();
    }

    @Test
    void aCompletionInTimeOutlastsItsLeaseAndOneThatComesTooLateIsRecorded() {
        openWithFlows(TestStore.POSTGRESQL);
        String slow = rig.start("shipping");
        String cancelled = rig.start("shipping");
        List<FetchedTask> leased = rig.fetch("ship");
        rig.node().setAccepting(false);
        commit(sluice -> leased.forEach(task -> sluice.complete(task.id(), task.token(), Map.of())));
        rig.sluice().instances().cancel(cancelled);
        rig.advance("2m");
        rig.node().setAccepting(true);
        rig.settle();

        assertThat(rig.get(slow).state()).isEqualTo(Instance.State.COMPLETED);
        assertThat(rig.history(slow, "attempt.failed")).isEmpty();
        assertThat(rig.history(cancelled, "attempt.late")).hasSize(1);
    }

    @Test
    void anEventWhoseTriggerLosesItsBusinessKeyHasFailed() {
        openWithFlows(TestStore.POSTGRESQL);
        try (Shop.Work work = shop.begin()) {
            in(work).send(Event.of("order.placed").key("k"));
            rig.start(order("k"));
            // This one is unwanted from the start, as it would be outside a transaction.
            in(work).send(Event.of("order.placed").key("k"));
            work.commit();
        }
        rig.settle();

        assertThat(rig.sluice().failedRequests().list(10, null).items())
                .extracting(FailedRequest::subject)
                .containsExactly("order.placed");
    }

    @OnSharedStores
    void aNodeFindsACommitWithoutWaitingForItsPoll(TestStore store) {
        open(store);
        rig.configure(builder -> builder.pollInterval(Duration.ofHours(1)));
        rig.publish(SHIPPING);
        commit(sluice -> sluice.start("shipping", Map.of()));

        Rig.await("the start", () -> rig.sluice().instances().query().count() == 1);
    }

    @OnSharedStores
    void twoHundredCallersShareTenConnections(TestStore store) {
        openWithFlows(store);
        Rig.race(IntStream.range(0, 200)
                .<Runnable>mapToObj(number -> () -> {
                    try (Shop.Work work = shop.begin()) {
                        work.insert(Shop.ORDERS, in(work).start(order("o" + number)));
                        work.commit();
                    }
                })
                .toList());
        rig.settle();

        assertThat(rig.sluice().instances().query().list())
                .extracting(Instance::id)
                .hasSize(200)
                .containsExactlyInAnyOrderElementsOf(shop.rows(Shop.ORDERS));
    }

    @OnSharedStores
    void aCallAsksNothingOfTheStoreButToJoin(TestStore store) {
        openWithFlows(store);
        String task = taskOf(rig.start(order("waiting")));
        Thread caller = Thread.currentThread();
        List<String> asked = new ArrayList<>();
        // It has yet to read any flow.
        Sluice fresh = rig.addNode(builder -> builder.store(WatchedStore.of(
                (StoreSource) shop.store(),
                (method, arguments) -> {
                    if (Thread.currentThread().equals(caller)) {
                        asked.add(method);
                    }
                },
                (method, answer) -> {})));
        asked.clear();

        try (Shop.Work work = shop.begin()) {
            InTransaction sluice = fresh.within(work.handle());
            sluice.start(order("new"));
            sluice.send(Event.of("note").key("waiting"));
            sluice.sendTo("waiting", Event.of("note"));
            sluice.complete(task, Map.of());
        }
        assertThat(asked).containsExactly("join", "join", "join", "join");
    }

    @Test
    void aRollbackToASavepointTakesBackTheRequestsSinceAndNoSettingIsLeft() {
        openWithFlows(TestStore.POSTGRESQL);
        try (Shop.Work work = shop.begin()) {
            PostgresShop.run(work.handle(), "SAVEPOINT first");
            in(work).start(order("undone"));
            PostgresShop.run(work.handle(), "ROLLBACK TO first");
            in(work).start(order("kept").businessKey("undone"));
            PostgresShop.run(work.handle(), "SAVEPOINT second");
            in(work).start(order("undone too"));
            PostgresShop.run(work.handle(), "ROLLBACK TO second");
            assertThat(
                            PostgresShop.run(
                                    work.handle(),
                                    "SELECT name FROM pg_settings WHERE source = 'session' AND name !~ 'application_name|extra_float|transaction_isolation'"))
                    .isEmpty();
            work.commit();
        }
        rig.settle();

        assertThat(rig.sluice().instances().query().list())
                .extracting(Instance::id)
                .containsExactly("kept");
        assertNothingIsLeft();
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPEATABLE READ", "SERIALIZABLE"})
    void strictTransactionsThatOverlapDoNotAbortEachOther(String isolation) {
        openWithFlows(TestStore.POSTGRESQL);
        List<String> waiting = List.of(rig.start(order("a")), rig.start(order("b")));
        try (Shop.Work one = shop.begin();
                Shop.Work other = shop.begin()) {
            List<Shop.Work> both = List.of(one, other);
            both.forEach(work -> PostgresShop.run(work.handle(), "SET TRANSACTION ISOLATION LEVEL " + isolation));
            for (int i = 0; i < 2; i++) {
                InTransaction sluice = in(both.get(i));
                sluice.sendTo(sluice.start(order("new " + i)), Event.of("note"));
                sluice.complete(taskOf(waiting.get(i)), Map.of());
                sluice.sendTo(waiting.get(i), Event.of("note"));
                sluice.send(Event.of("note").key(waiting.get(i)));
            }
            both.forEach(Shop.Work::commit);
        }
        rig.settle();

        assertThat(rig.sluice()
                        .instances()
                        .query()
                        .state(Instance.State.COMPLETED)
                        .count())
                .isEqualTo(2);
        assertThat(rig.sluice().instances().query().count()).isEqualTo(4);
    }

    @Test
    void aConnectionThatCannotBeSharedIsRefusedWithTheReason() throws SQLException {
        openWithFlows(TestStore.POSTGRESQL);
        try (Connection connection = ((PostgresShop) shop).pool.getConnection()) {
            assertNotShared("auto-commit", connection);
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            assertNotShared("read-only", connection);
        }
        String elsewhere = TestStore.POSTGRESQL.serverUrl().replaceFirst("/\\w+$", "/template1");
        try (Connection connection = PostgresSchemas.dataSource(elsewhere).getConnection()) {
            connection.setAutoCommit(false);
            assertNotShared("not to the database", connection);
        }
        assertNotShared("java.sql.Connection", () -> {});
    }

    @Test
    void aSessionThatCannotBeSharedIsRefusedWithTheReason() {
        openWithFlows(TestStore.MONGODB);
        try (ClientSession session = ((MongoShop) shop).client.startSession()) {
            assertNotShared("has not started", session);
        }
        try (Shop other = Shop.at(rig.database.url(), shopName, 1);
                Shop.Work work = other.begin()) {
            assertNotShared("another MongoClient", work.handle());
            Sluice byUrl = rig.addNode(builder -> builder.store(rig.database.url()));
            assertRefused(
                    Code.BAD_REQUEST,
                    "MongoStore.of",
                    () -> byUrl.within(work.handle()).start(order("o")));
        }
    }

    @Test
    void mongosOwnHelperMayLeadTheTransaction() {
        openWithFlows(TestStore.MONGODB);
        try (ClientSession session = ((MongoShop) shop).client.startSession()) {
            for (String id : List.of("one", "two")) {
                session.withTransaction(() -> rig.sluice().within(session).start(order(id)));
                rig.settle();
            }
        }
        assertThat(rig.sluice().instances().query().count()).isEqualTo(2);
    }

    @Test
    void sqliteSaysWhyItCannot() {
        try (Rig sqlite = new Rig(TestStore.SQLITE)) {
            assertRefused(
                    Code.BAD_REQUEST,
                    "one write lock",
                    () -> sqlite.sluice().within(() -> {}).start(order("o")));
        }
    }

    @Test
    void nothingIsStoredThatAnEarlierReleaseWouldMisread() {
        try (Sluice sluice = Sluice.builder()
                .store(MemoryStore.at(StoreFormat.V0_1))
                .flows(List.of(FlowFile.of(SHIPPING)))
                .build()) {
            assertRefused(
                    Code.UPGRADE_UNFINISHED,
                    "application's transaction",
                    () -> sluice.within(new Staged()).start("shipping", Map.of()));
        }
    }

    private void openWithFlows(TestStore store) {
        open(store);
        rig.publish(ORDER);
        rig.publish(SHIPPING);
    }

    private static NewInstance order(String id) {
        return NewInstance.of("order").id(id).businessKey(id);
    }

    private String taskOf(String instanceId) {
        return rig.sluice()
                .tasks()
                .query()
                .instance(instanceId)
                .list()
                .getFirst()
                .id();
    }

    private void assertNotShared(String reason, AutoCloseable transaction) {
        assertRefused(
                Code.BAD_REQUEST, reason, () -> rig.sluice().within(transaction).start(order("o")));
    }

    private void assertNothingIsLeft() {
        assertThat(rig.node().store.scanDocuments(Shelf.REQUESTS, "", null, 10)).isEmpty();
    }
}
