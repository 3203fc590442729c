package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mongodb.WriteConcern;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.CuttableProxy;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.StoreUrls;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest extends StoreTest {
    private static final String PASSWORD = "hunter2";

    @OnEveryStore(except = TestStore.MEMORY)
    void aLaterSchemaIsUsedUnlessItShutsThisReleaseOut(TestStore store) throws SQLException {
        database = store.createUnused();
        repository = database.open();

        recordSchema(store, 9, 1);
        repository.ensureIndexes();
        commit(creating(instance("i")));

        recordSchema(store, 9, 8);
        assertThatThrownBy(repository::ensureIndexes)
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("needs Sluice 7.1.0 or later");
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE, TestStore.PGBOUNCER})
    void aWrongPasswordIsNamedAndNotShown(TestStore store) {
        String url = store.serverUrl().replaceFirst("://([^/]*@)?", "://stranger:" + PASSWORD + "@");

        assertThat(refusalOf(url)).hasMessageStartingWith("Cannot open the").hasMessageContaining("password");
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void aServerThatIsAwayIsNamed(TestStore store) throws IOException {
        database = store.create();
        try (CuttableProxy proxy = new CuttableProxy(database)) {
            proxy.cut();

            assertThat(refusalOf(proxy.url().replaceFirst("://([^/]*@)?", "://ann:" + PASSWORD + "@")))
                    .hasMessageMatching("Cannot open the \\w+ store 127.0.0.1:\\d+/\\w+: .+");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql:hunter2",
                "postgresql://ann:hunter2@",
                "postgresql://ann:hunter2%zz@127.0.0.1/db",
                "postgresql://ann:hunter2@127.0.0.1/db?schema=a;b",
                "mongodb:hunter2",
                "mongodb://ann:hunter2@x@127.0.0.1/db",
                "mongodb://ann:hunter2/x@127.0.0.1/db",
                "memory:hunter2",
                "sqlite:",
                "sqlite::memory:"
            })
    void aMalformedUrlIsRefusedBeforeAnyConnectionAndNotQuoted(String url) {
        Throwable refusal = catchThrowable(() -> StoreUrls.resolve(url));

        assertThat(refusal)
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(SluiceException.Code.BAD_REQUEST));
        assertThat(traceOf(refusal)).doesNotContain(PASSWORD);
    }

    private static Throwable refusalOf(String url) {
        Throwable refusal = catchThrowable(() -> StoreUrls.resolve(url).open());
        assertThat(refusal).isInstanceOf(SluiceException.class);
        assertThat(traceOf(refusal)).doesNotContain(PASSWORD);
        return refusal;
    }

    private static String traceOf(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    private void recordSchema(TestStore store, int applied, int required) throws SQLException {
        String update =
                "schema_version SET applied = " + applied + ", required = " + required + ", oldest_release = '7.1.0'";
        switch (store) {
            case POSTGRESQL, PGBOUNCER ->
                PostgresSchemas.run("UPDATE " + PostgresSchemas.schemaOf(database) + "." + update);
            case MONGODB ->
                MongoDatabases.databaseOf(database)
                        .getCollection("schema_version")
                        .withWriteConcern(WriteConcern.MAJORITY)
                        .updateMany(
                                Filters.empty(),
                                Updates.combine(
                                        Updates.set("applied", applied),
                                        Updates.set("required", required),
                                        Updates.set("oldestRelease", "7.1.0")));
            default -> {
                try (Connection connection = DriverManager.getConnection("jdbc:" + database.url());
                        Statement statement = connection.createStatement()) {
                    statement.execute("UPDATE " + update);
                }
            }
        }
    }
}
