package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.locked;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.update;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.CuttableProxy;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.sql.PostgresStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends StoreTest {
    private final List<JsonNode> plans = new ArrayList<>();

    @BeforeEach
    void onlyIfSelected() {
        Assumptions.assumeTrue(TestStore.POSTGRESQL.isSelected());
    }

    @Test
    void plansMadeOnEmptyTablesDoNotScanFullOnes() throws SQLException {
        database = TestStore.POSTGRESQL.createUnused();
        try (Connection connection = PostgresSchemas.dataSource().getConnection();
                EngineRepository node = openOn(connection)) {
            List<String> tables = PostgresSchemas.run(
                    "SELECT schemaname || '.' || tablename FROM pg_tables WHERE tablename <> 'schema_version' AND"
                            + " schemaname = '"
                            + PostgresSchemas.schemaOf(database) + "'");
            // The worst statistics: many pages and no rows, as a queue leaves them, and no vacuum to put them right.
            HotWork.addBacklog(node);
            tables.forEach(table -> PostgresSchemas.run(
                    "ALTER TABLE " + table + " SET (autovacuum_enabled = false); DELETE FROM " + table));
            PostgresSchemas.run("VACUUM (ANALYZE, TRUNCATE false) " + String.join(", ", tables));
            for (int untilCached = 0; untilCached < 7; untilCached++) {
                HotWork.run(node);
            }
            HotWork.addBacklog(node);
            explainFromNowOn(connection);

            HotWork.run(node);
        }

        assertFewRowsIn(50);
    }

    @Test
    void anInboxReadsFewRowsHoweverManyTasksAreOpen() throws SQLException {
        database = TestStore.POSTGRESQL.createUnused();
        InboxWork inbox = new InboxWork(database);
        try (Connection connection = PostgresSchemas.dataSource().getConnection();
                EngineRepository node = openOn(connection)) {
            explainFromNowOn(connection);

            inbox.askAgain(node);
        }

        assertFewRowsIn(20);
    }

    private static void explainFromNowOn(Connection connection) throws SQLException {
        execute(
                connection,
                "LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_level = notice; SET"
                        + " auto_explain.log_analyze = on; SET auto_explain.log_buffers = on; SET auto_explain.log_format"
                        + " = json");
    }

    private void assertFewRowsIn(int leastPlans) {
        assertThat(plans).hasSizeGreaterThan(leastPlans).allSatisfy(plan -> {
            for (JsonNode step : plan.findParents("Node Type").stream()
                    .flatMap(PostgresStoreTest::withChildren)
                    .toList()) {
                assertThat(step.path("Node Type").asText())
                        .as(plan::toPrettyString)
                        .isNotEqualTo("Seq Scan");
                assertThat(step.path("Actual Rows").asInt()
                                + step.path("Rows Removed by Filter").asInt())
                        .as(plan::toPrettyString)
                        .isLessThan(HotWork.FEW_ROWS);
            }
        });
    }

    @Test
    void theApplicationGetsItsConnectionBackAsItWas() throws SQLException {
        open(TestStore.POSTGRESQL);
        try (Connection connection = PostgresSchemas.dataSource().getConnection()) {
            execute(connection, "SET default_transaction_isolation = serializable; SET synchronous_commit = off");
            String before = settingsOf(connection);
            connection.setAutoCommit(false);
            try (EngineRepository node = openOn(connection)) {
                HotWork.run(node);
            }

            assertThat(connection.getAutoCommit()).isFalse();
            assertThat(connection.getNetworkTimeout()).isZero();
            connection.setAutoCommit(true);
            assertThat(settingsOf(connection)).isEqualTo(before);
        }
    }

    @Test
    void aGroupTakesTwoRoundTripsAndAReadOne() throws IOException {
        open(TestStore.POSTGRESQL);
        List<String> ids = IntStream.range(0, 200).mapToObj(n -> "i" + n).toList();
        Rows.commit(
                repository,
                ids.stream().map(id -> creating(instance(id)).createTask(task("t0" + id, id, locked("k")))));
        try (CuttableProxy proxy = new CuttableProxy(database);
                EngineRepository node = StoreUrls.resolve(proxy.url()).open()) {
            // The least, as the pool sometimes checks a connection first. The driver changes its ways at the fifth use.
            List<Integer> roundTrips = IntStream.range(0, 12)
                    .mapToObj(n -> {
                        int before = proxy.roundTrips();
                        Rows.commit(
                                node,
                                ids.stream()
                                        .map(id -> update(id)
                                                .guard(new Guard.Generation(FLOW, 0))
                                                .guard(new Guard.Task("t" + n + id, 1, "k", null))
                                                .deleteTask("t" + n + id)
                                                .createTask(task("t" + (n + 1) + id, id, locked("k")))
                                                .history("[]")
                                                .count("steps", 1)));
                        node.findTasksOfInstances(ids);
                        return proxy.roundTrips() - before;
                    })
                    .toList();

            assertThat(Collections.min(roundTrips.subList(6, 12))).isEqualTo(3);
        }
    }

    @Test
    void aLoneStepTakesOneRoundTrip() throws IOException {
        open(TestStore.POSTGRESQL);
        commit(creating(instance("i")));
        try (CuttableProxy proxy = new CuttableProxy(database);
                EngineRepository node = StoreUrls.resolve(proxy.url()).open()) {
            IntStream roundTrips = IntStream.rangeClosed(1, 6).map(revision -> {
                int before = proxy.roundTrips();
                Rows.commit(
                        node,
                        update("i")
                                .seen(Rows.head(InstanceStatus.ACTIVE, revision))
                                .history("[]"));
                return proxy.roundTrips() - before;
            });

            assertThat(roundTrips.min()).hasValue(1);
        }
    }

    @Test
    void aTransactionThatComesToItsMarkAfterALaterOneAppliesNothing() {
        open(TestStore.POSTGRESQL);
        LongFunction<Document> mark = number -> new Document(Shelf.COMMITTERS.key("c"), number, null, "{}");
        commit(Rows.unit().put(mark.apply(8)));

        assertThat(attempt(creating(instance("i")).put(mark.apply(7)))).isInstanceOf(CommitResult.Failed.class);

        assertThat(repository.findInstance(InstanceTable.LIVE, "i")).isEmpty();
        commit(creating(instance("i")).put(mark.apply(8)));
    }

    private EngineRepository openOn(Connection connection) {
        Connection lent = proxy(Connection.class, (method, arguments) -> switch (method.getName()) {
            case "close" -> null;
            case "prepareStatement" -> collectingPlans((PreparedStatement) method.invoke(connection, arguments));
            default -> method.invoke(connection, arguments);
        });
        EngineRepository node = ((StoreSource) PostgresStore.of(
                        proxy(DataSource.class, (method, arguments) -> lent), PostgresSchemas.schemaOf(database)))
                .open();
        node.ensureIndexes();
        return node;
    }

    private PreparedStatement collectingPlans(PreparedStatement statement) {
        return proxy(PreparedStatement.class, (method, arguments) -> {
            Object result = method.invoke(statement, arguments);
            for (SQLWarning notice = method.getName().equals("execute") ? statement.getWarnings() : null;
                    notice != null;
                    notice = notice.getNextWarning()) {
                plans.add(Json.read(
                        notice.getMessage().substring(notice.getMessage().indexOf('{')), JsonNode.class));
            }
            return result;
        });
    }

    private interface Call {
        Object answer(Method method, Object[] arguments) throws ReflectiveOperationException, SQLException;
    }

    private static <T> T proxy(Class<T> type, Call call) {
        return type.cast(Proxy.newProxyInstance(
                PostgresStoreTest.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        return call.answer(method, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private static Stream<JsonNode> withChildren(JsonNode step) {
        return Stream.concat(
                Stream.of(step), step.path("Plans").valueStream().flatMap(PostgresStoreTest::withChildren));
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String settingsOf(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet all = statement.executeQuery(
                        "SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings")) {
            assertThat(all.next()).isTrue();
            return all.getString(1);
        }
    }
}
