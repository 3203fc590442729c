package dev.sluice.acceptance.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.FlowFile;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.sql.PostgresStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.postgresql.ds.PGSimpleDataSource;

/** Sluice on a pool whose other users call it from inside their own transactions. */
@EnabledIf("isSelected")
class ApplicationPoolTest {
    private static final int POOL = 5;
    private static final FlowFile FLOW =
            FlowFile.of("{key: f, start: a, steps: {a: {type: task, handler: work, next: z}, z: {type: end}}}");

    private final String name = UUID.randomUUID().toString();
    private final HikariDataSource pool = new HikariDataSource();
    private TestDatabase database;

    static boolean isSelected() {
        return TestStore.POSTGRESQL.isSelected();
    }

    @BeforeEach
    void open() {
        database = TestStore.POSTGRESQL.create();
        PGSimpleDataSource server = PostgresSchemas.dataSource();
        server.setApplicationName(name);
        pool.setDataSource(server);
        pool.setMaximumPoolSize(POOL);
    }

    @AfterEach
    void close() {
        pool.close();
        if (database != null) {
            database.close();
        }
    }

    @Test
    void callersThatHoldEveryOtherConnectionAreAnswered() {
        try (Sluice sluice = start()) {
            Rig.race(Collections.<Runnable>nCopies(
                    3 * POOL,
                    () -> inTransaction(() -> {
                        String id = sluice.instances().start("f", Map.of()).id();
                        Rig.await(
                                "the instance", () -> sluice.instances().get(id).state() == Instance.State.COMPLETED);
                    })));

            assertThat(sluice.instances().query().count()).isEqualTo(3 * POOL);
        }
        Rig.await("all to be given back", () -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
    }

    @Test
    void theConnectionThatIsKeptIsReplacedWhenItBreaks() {
        try (Sluice sluice = start()) {
            PostgresSchemas.run(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '" + name + "'");

            Rig.await("a start to succeed", () -> {
                try {
                    return sluice.instances().start("f", Map.of()).flow().equals("f");
                } catch (SluiceException e) {
                    assertThat(e.code()).isEqualTo(SluiceException.Code.UNAVAILABLE);
                    return false;
                }
            });
        }
    }

    @Test
    void aPoolThatHasNothingToGiveIsNamed() {
        pool.setMaximumPoolSize(1);
        pool.setConnectionTimeout(2_000);

        inTransaction(() -> Rig.assertRefused(SluiceException.Code.UNAVAILABLE, "DataSource", this::start));
    }

    private Sluice start() {
        return Sluice.builder()
                .store(PostgresStore.of(pool, PostgresSchemas.schemaOf(database)))
                .flows(List.of(FLOW))
                .handler("work", task -> null)
                .start();
    }

    private void inTransaction(Runnable work) {
        try (Connection held = pool.getConnection()) {
            held.setAutoCommit(false);
            work.run();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
