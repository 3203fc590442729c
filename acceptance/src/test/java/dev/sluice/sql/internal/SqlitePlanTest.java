package dev.sluice.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.store.HotWork;
import dev.sluice.acceptance.store.InboxWork;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In the store's package, to see its statements. SQLite plans without statistics, so empty tables will do. */
class SqlitePlanTest {
    private final Set<Sql> statements = new TreeSet<>(Comparator.comparing(Sql::text));

    @Test
    void noHotStatementScansATableOrSorts(@TempDir Path folder) {
        try (SqliteDatabase database = SqliteDatabase.open(folder.resolve("sluice.db"))) {
            Schema.migrate(database);
            HotWork.run(new SqlRepository(recording(Database.class, database)));

            List<String> steps = plansIn(database);
            assertThat(steps)
                    .filteredOn(step -> step.startsWith("SEARCH"))
                    .hasSizeGreaterThan(30)
                    .noneMatch(step -> step.contains("AUTOMATIC"));
            assertThat(steps).noneMatch(step -> step.contains("TEMP B-TREE"));
            assertThat(steps)
                    .filteredOn(step -> step.startsWith("SCAN")
                            && !step.matches("SCAN (json_each|CONSTANT|queues|waits|\\(subquery).*"))
                    .as("walks of an index, each of which stops at its limit")
                    .allMatch(step -> step.matches("SCAN \\w+ USING (COVERING )?INDEX \\w+_(pending|by_start)"));
        }
    }

    @Test
    void anInboxOnlyLooksThingsUp(@TempDir Path folder) {
        try (TestDatabase filled = TestStore.SQLITE.create();
                SqliteDatabase database = SqliteDatabase.open(folder.resolve("sluice.db"))) {
            Schema.migrate(database);
            new InboxWork(filled).askAgain(new SqlRepository(recording(Database.class, database)));

            assertThat(plansIn(database))
                    .noneMatch(step -> step.contains("TEMP B-TREE") || step.contains("AUTOMATIC"))
                    .filteredOn(step -> step.matches("(SCAN|SEARCH) (?!json_each|CONSTANT).*"))
                    .hasSizeGreaterThan(5)
                    .as("by a key, or in the index that has only what is in no list")
                    .allMatch(
                            step -> step.matches(".*(\\(id[=>]|\\(shelf=\\? AND id[=>]|\\(instance_id=|_unlisted).*"));
        }
    }

    private List<String> plansIn(Database database) {
        List<String> steps = new ArrayList<>();
        try (Session session = database.begin()) {
            statements.forEach(statement -> session.query(
                    Sql.of("EXPLAIN QUERY PLAN ").add(statement),
                    row -> steps.add(
                            Stream.generate(row::text).limit(4).toList().getLast())));
        }
        return steps;
    }

    private <T> T recording(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    for (Object argument : arguments == null ? new Object[0] : arguments) {
                        if (argument instanceof Sql sql) {
                            statements.add(sql);
                        } else if (argument instanceof Bulk<?> bulk) {
                            statements.add(Sql.of(SqliteDialect.render(bulk)));
                        }
                    }
                    Object result = method.invoke(real, arguments);
                    return result instanceof Session ? recording(Session.class, result) : result;
                }));
    }
}
