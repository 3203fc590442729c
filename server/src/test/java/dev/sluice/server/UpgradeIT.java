package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.server.access.Access;
import dev.sluice.server.access.Tokens;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator's way through an upgrade, on stores in which the last release has made a token. */
final class UpgradeIT {
    @TempDir
    private Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"SQLITE", "POSTGRESQL", "MONGODB"})
    void aMistypedUrlIsNotTakenForAFinishedStore(String store) {
        assertThat(Outcome.of("upgrade", "finish", "--store", newStore(store)).err())
                .contains("There is no store of Sluice");
        assertThat(scratch).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SQLITE", "MONGODB"})
    void itIsFinishedWithoutAServerAndTheTokenStillHolds(String store) throws IOException, InterruptedException {
        String url = newStore(store);
        String token = tokenOfLastRelease(url);

        assertThat(Outcome.of("upgrade", "status", "--store", url).succeeded()).contains("is not finished");
        try (EngineRepository opened = StoreUrls.resolve(url).open()) {
            assertThat(opened.findSchemaVersion().applied())
                    .as("migrations after a mere look")
                    .isOne();
        }
        assertThat(Outcome.of("upgrade", "finish", "--store", url).succeeded()).contains("is finished");

        try (EngineRepository opened = StoreUrls.resolve(url).open()) {
            assertThat(new Tokens(opened, Tokens.Without.NOBODY).accessOf(token).map(Access::name))
                    .hasValue("ann");
        }
    }

    @Test
    void anAdminFinishesItThroughAServer() throws IOException, InterruptedException {
        String url = newStore("POSTGRESQL");
        String admin = tokenOfLastRelease(url);
        try (ServerProcess server = new ServerProcess("--store", url)) {
            String operator = as(admin, server, "token", "create", "bob", "--role", "operator")
                    .succeeded()
                    .strip();
            assertThat(server.log()).contains("sluice upgrade finish");
            assertThat(as(operator, server, "upgrade", "status").succeeded())
                    .contains("is not finished", "One last changed something at");
            assertThat(as(operator, server, "upgrade", "finish").failedWith(1)).contains("admin");

            as(admin, server, "upgrade", "finish").succeeded();

            assertThat(as(admin, server, "upgrade", "finish").succeeded()).contains("is finished");
            assertThat(as(operator, server, "upgrade", "status").succeeded()).contains("is finished");
        }
    }

    private String tokenOfLastRelease(String url) throws IOException, InterruptedException {
        return LastRelease.run(scratch, Main.class, "token", "create", "ann", "--role", "admin", "--store", url)
                .strip();
    }

    private static Outcome as(String token, ServerProcess server, String... command) {
        return Outcome.of(Stream.concat(Stream.of(command), Stream.of("--url", server.url(), "--token", token))
                .toArray(String[]::new));
    }

    private String newStore(String store) {
        if (store.equals("SQLITE")) {
            return "sqlite:" + scratch.resolve("sluice.db");
        }
        return TestStores.urlOf(
                store, "sluice_upgrade_" + UUID.randomUUID().toString().substring(0, 8));
    }
}
