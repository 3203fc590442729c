package dev.sluice.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.row.StoreException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteDatabaseTest {
    @TempDir
    private Path folder;

    /** Holds a store open until it is killed, or its parent ends. */
    static final class OtherProcess {
        private OtherProcess() {}

        public static void main(String[] arguments) throws IOException {
            try (SqliteDatabase database = SqliteDatabase.open(Path.of(arguments[0]))) {
                Schema.migrate(database);
                System.out.println("open");
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void createsItsFoldersAndSyncsEveryCommit() {
        Path file = folder.resolve("a b/what?#%20é/sluice.db");
        try (SqliteDatabase database = SqliteDatabase.open(file);
                Session session = database.begin()) {
            List<String> settings = new ArrayList<>();
            session.query(Sql.of("PRAGMA journal_mode"), row -> settings.add(row.text()));
            session.query(Sql.of("PRAGMA synchronous"), row -> settings.add(row.text()));

            assertThat(settings).containsExactly("wal", "2");
            assertThat(file).isNotEmptyFile();
        }
    }

    @Test
    void aSecondProcessIsRefusedUntilTheFirstIsKilled() throws IOException, InterruptedException {
        Path file = folder.resolve("sluice.db");
        Process first = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherProcess.class.getName(),
                        file.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader output = first.inputReader(StandardCharsets.UTF_8)) {
            assertThat(output.readLine()).isEqualTo("open");
            assertRefused(file, "in use by another process (pid " + first.pid() + ")");
        } finally {
            first.destroyForcibly().waitFor();
        }
        SqliteDatabase.open(file).close();
    }

    @Test
    void aSecondEngineIsRefusedUnderAnyNameOfTheFile() throws IOException {
        Path file = folder.resolve("sluice.db");
        SqliteDatabase first = SqliteDatabase.open(file);
        try (first) {
            assertRefused(Files.createSymbolicLink(folder.resolve("link.db"), file), "another engine in this process");
        }
    }

    @Test
    void aFileThatIsNotSluicesIsLeftAsItWas() throws IOException, SQLException {
        Path foreign = folder.resolve("foreign.db");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + foreign);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE incidents (note)");
        }
        byte[] before = Files.readAllBytes(foreign);

        assertRefused(foreign, "another program's database");
        assertRefused(Files.writeString(folder.resolve("short"), "x"), "not a SQLite database");
        assertRefused(Files.writeString(folder.resolve("long"), "words ".repeat(500)), "not a SQLite database");
        assertRefused(folder, "it is a folder");
        assertRefused(foreign.resolve("sluice.db"), "foreign.db is not a folder");

        assertThat(foreign).hasBinaryContent(before);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("foreign.db", "short", "long");
    }

    @Test
    void theLogIsCutBackOnceItPassesItsLimit() throws IOException {
        long limit = 200_000;
        try (SqliteDatabase database = SqliteDatabase.open(folder.resolve("sluice.db"), limit)) {
            write(database, "CREATE TABLE filler (bytes)");
            for (int n = 0; n < 20; n++) {
                write(database, "INSERT INTO filler VALUES (randomblob(50000))");
                assertThat(Files.size(folder.resolve("sluice.db-wal"))).isLessThanOrEqualTo(limit);
            }
        }
    }

    @Test
    void aFullDiskIsUnavailableAndTheStoreRecovers() {
        try (SqliteDatabase database = SqliteDatabase.open(folder.resolve("sluice.db"))) {
            write(database, "CREATE TABLE filler (bytes)", "PRAGMA max_page_count = 10");

            assertThatThrownBy(() -> write(
                            database,
                            "INSERT INTO filler VALUES (1)",
                            "INSERT INTO filler VALUES (randomblob(500000))"))
                    .isInstanceOfSatisfying(
                            StoreException.class, e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.UNAVAILABLE));

            write(database, "INSERT INTO filler VALUES (2)");
            assertThat(database.read(Database.Access.KEYED, Sql.of("SELECT bytes FROM filler"), Row::number))
                    .containsExactly(2L);
        }
    }

    @Test
    void manyVirtualThreadsShareTheReaders() {
        try (SqliteDatabase database = SqliteDatabase.open(folder.resolve("sluice.db"));
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<Integer>> answers = IntStream.range(0, 300)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> database.read(
                                            n % 2 == 0 ? Database.Access.KEYED : Database.Access.FREE,
                                            Sql.of("SELECT ?", n),
                                            Row::integer)
                                    .getFirst(),
                            threads))
                    .toList();

            assertThat(answers.stream().map(CompletableFuture::join).toList())
                    .isEqualTo(IntStream.range(0, 300).boxed().toList());
        }
    }

    private static void write(Database database, String... statements) {
        try (Session session = database.beginMigration()) {
            Arrays.stream(statements).map(Sql::of).forEach(session::execute);
            session.commit();
        }
    }

    private static void assertRefused(Path file, String reason) {
        assertThatThrownBy(() -> SqliteDatabase.open(file))
                .isInstanceOf(SluiceException.class)
                .hasMessageStartingWith("Cannot open the SQLite store ")
                .hasMessageContaining(reason);
    }
}
