package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.crash.Patience;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.sql.PostgresStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** PostgreSQL as people run it: pooled, replicated, and with URLs that were written for other programs. */
class PostgresSetUpsTest extends StoreTest {
    @BeforeEach
    void onlyIfSelected() {
        Assumptions.assumeTrue(TestStore.POSTGRESQL.isSelected());
    }

    @Test
    void theApplicationsOwnPoolMayLeadToAPooler() throws SQLException {
        database = TestStore.PGBOUNCER.create();
        try (HikariDataSource pool = poolOf(TestStore.PGBOUNCER.serverUrl())) {
            try (EngineRepository node = openOn(pool, PostgresSchemas.schemaOf(database))) {
                for (int untilPrepared = 0; untilPrepared < 7; untilPrepared++) {
                    HotWork.run(node);
                }
            }

            try (Connection connection = pool.getConnection()) {
                assertThat(connection.unwrap(PGConnection.class).getPrepareThreshold())
                        .isEqualTo(5);
            }
        }
    }

    @Test
    void aDirectConnectionKeepsItsStatementsPrepared() throws SQLException {
        database = TestStore.POSTGRESQL.create();
        try (HikariDataSource pool = poolOf(TestStore.POSTGRESQL.serverUrl())) {
            try (EngineRepository node = openOn(pool, PostgresSchemas.schemaOf(database))) {
                for (int n = 0; n < 7; n++) {
                    Rows.commit(node, creating(instance("i" + n)));
                }
            }

            try (Connection connection = pool.getConnection()) {
                assertThat(PostgresSchemas.run(connection, "SELECT statement FROM pg_prepared_statements"))
                        .anyMatch(statement -> statement.contains("process_instances"));
            }
        }
    }

    @Test
    void aConnectionThatHasBecomeReadOnlyIsReplacedWithoutAFailure() throws SQLException {
        database = TestStore.POSTGRESQL.create();
        try (HikariDataSource pool = poolOf(TestStore.POSTGRESQL.serverUrl())) {
            Connection theOnly;
            try (Connection lent = pool.getConnection()) {
                theOnly = (Connection) lent.unwrap(PGConnection.class);
            }
            try (EngineRepository node = openOn(pool, PostgresSchemas.schemaOf(database))) {
                PostgresSchemas.run(theOnly, "SET default_transaction_read_only = on");

                Rows.commit(node, creating(instance("i")));

                assertThat(node.findInstance(InstanceTable.LIVE, "i")).isPresent();
            }
        }
    }

    @Test
    void aNodeIsReadyOnlyWhileItCanCommitThoughItCanStillRead() {
        database = TestStore.POSTGRESQL.createUnused();
        String marks = PostgresSchemas.schemaOf(database) + "." + Shelf.COMMITTERS.tableName();
        try (Sluice sluice = Sluice.builder().store(database.source()).start()) {
            PostgresSchemas.run("ALTER TABLE " + marks + " RENAME TO away");
            Patience.await("the node to be unready", () -> !sluice.isReady());
            assertThat(sluice.flows().list()).isEmpty();

            PostgresSchemas.run("ALTER TABLE " + PostgresSchemas.schemaOf(database) + ".away RENAME TO "
                    + Shelf.COMMITTERS.tableName());
            Patience.await("the node to be ready", sluice::isReady);
        }
    }

    @Test
    void everyTableCanBePublishedForReplication() {
        inOwnDatabase(url -> {
            PostgresSchemas.runOn(url, "CREATE PUBLICATION everything FOR ALL TABLES");
            try (EngineRepository node = StoreUrls.resolve(url).open()) {
                node.ensureIndexes();
                HotWork.run(node);
            }

            assertThat(PostgresSchemas.runOn(url, """
                            SELECT relname FROM pg_class WHERE relnamespace = 'sluice'::regnamespace AND relkind = 'r'
                              AND relreplident <> 'f' AND oid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary)""")).isEmpty();
        });
    }

    @Test
    void channelBindingIsEnforcedUnderLibpqsName() {
        database = TestStore.POSTGRESQL.create();

        assertThatThrownBy(() -> StoreUrls.resolve(database.url() + "&sslmode=disable&channel_binding=require")
                        .open())
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("Channel Binding is required");
    }

    @Test
    void aKeyThatNoIndexCanHoldIsRefusedAsTooLarge() {
        database = TestStore.POSTGRESQL.create();
        byte[] noise = new byte[1_934];
        new Random(1).nextBytes(noise);
        String key = HexFormat.of().formatHex(noise);
        try (Sluice sluice = Sluice.builder()
                .store(database.source())
                .limits(Limits.defaults().with(Limits.Name.NAME_BYTES, 8_000))
                .flows(List.of(FlowFile.of("{key: f, start: z, steps: {z: {type: end}}}")))
                .build()) {
            assertThatThrownBy(
                            () -> sluice.instances().start(NewInstance.of("f").businessKey(key)))
                    .isInstanceOfSatisfying(
                            SluiceException.class, e -> assertThat(e.code()).isEqualTo(SluiceException.Code.TOO_LARGE))
                    .hasMessageContaining("2,700 bytes");
            sluice.instances().start(NewInstance.of("f").businessKey(key.substring(0, 2_000)));

            assertThat(sluice.instances().query().count()).isOne();
        }
    }

    private static void inOwnDatabase(Consumer<String> test) {
        String name = "sluice_test_" + UUID.randomUUID().toString().replace("-", "");
        PostgresSchemas.run("CREATE DATABASE " + name);
        try {
            test.accept(TestStore.POSTGRESQL.serverUrl().replaceFirst("(://[^/?]+)[^?]*", "$1/" + name));
        } finally {
            PostgresSchemas.run("DROP DATABASE " + name + " WITH (FORCE)");
        }
    }

    private static HikariDataSource poolOf(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(PostgresSchemas.dataSource(url));
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private static EngineRepository openOn(HikariDataSource pool, String schema) {
        EngineRepository node = ((StoreSource) PostgresStore.of(pool, schema)).open();
        node.ensureIndexes();
        return node;
    }
}
