package dev.sluice.acceptance.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.store.Rows;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.StoreFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.bson.Document;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final String OLD = """
        key: f
        start: a
        steps:
          a: { type: http, url: "https://example.org", next: z }
          z: { type: end }
        """;
    private static final FlowFile NEW = FlowFile.of(OLD.replace("next:", "query: { q: 1 }, next:"));

    private final SluiceBuilder unfinished = Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1));

    @Test
    void aNewFieldIsRefusedByNameUntilAnyNodeHasFinishedTheUpgrade() {
        try (Sluice one = unfinished.build();
                Sluice other = unfinished.build()) {
            one.flows().publish(FlowFile.of(OLD), InFlight.KEEP);
            Runnable edit =
                    () -> one.flows().drafts().edit("f", 1, Map.of("/steps/a/query", Map.of("q", 1)), List.of());
            Runnable publish = () -> one.flows().publish(NEW, InFlight.KEEP);
            Runnable preview = () -> one.flows().preview(NEW, InFlight.KEEP);
            for (Runnable change :
                    List.of(edit, preview, publish, () -> one.flows().load(List.of(NEW)))) {
                Rig.assertRefused(Code.UPGRADE_UNFINISHED, "The field /steps/a/query in flow f", change);
            }

            other.upgrade().finish();

            edit.run();
            publish.run();
            assertThat(one.flows().get("f").version()).isEqualTo(2);
        }
    }

    @Test
    void aNodeFinishesAtStartUpOnlyTheUpgradeThatItIsToldOf() {
        unfinished.flows(List.of(NEW));
        Rig.assertRefused(Code.UPGRADE_UNFINISHED, "sluice upgrade finish", unfinished.finishUpgradeTo("0.1.0")::build);
        assertThatIllegalArgumentException().isThrownBy(() -> unfinished.finishUpgradeTo("yes"));

        try (Sluice sluice = unfinished.finishUpgradeTo("0.2.0").build()) {
            assertThat(sluice.upgrade().state().finished()).isTrue();
        }
    }

    /** Once a publish has deleted its fence, nothing tells a dead node's transaction from the application's. */
    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE, TestStore.POSTGRESQL})
    void commitsGoOnWhileFinishingWaitsForATransactionThatItCannotAbort(TestStore store) {
        try (TestDatabase created = store.createUnused();
                EngineRepository repository = StoreUrls.resolve(created.url()).open();
                MongoClient client = MongoClients.create(created.url());
                ClientSession dead = client.startSession()) {
            repository.ensureIndexes();
            var database = MongoDatabases.databaseOf(created);
            database.runCommand(new Document("collMod", "writer_fences").append("validator", new Document()));
            database.getCollection("schema_version")
                    .updateOne(Filters.eq("schema_version"), Updates.set("required", 1));
            dead.startTransaction();
            client.getDatabase(database.getName())
                    .getCollection("writer_fences")
                    .find(dead)
                    .first();

            CompletableFuture<Void> finishing =
                    CompletableFuture.runAsync(repository::finishUpgrade, Thread.ofVirtual()::start);
            Rig.await(
                    "the new fences",
                    () -> database.listCollectionNames()
                                    .filter(Filters.regex("name", "^writer_fences_"))
                                    .first()
                            != null);
            for (int n = 0; n < 100; n++) {
                Rows.commit(repository, Rows.creating(Rows.instance("i" + n)));
            }

            assertThat(finishing).isNotDone();
            dead.abortTransaction();
            finishing.join();
            assertThat(repository.findSchemaVersion().format()).isEqualTo(StoreFormat.NEWEST);
        }
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void aLaterReleaseCanShutThisOneOutByRaisingTheSameFence(TestStore store) {
        try (Rig rig = new Rig(store.createUnused())) {
            assertThat(rig.sluice().upgrade().state().finished()).isTrue();
            rig.publish("{key: f, start: a, steps: {a: {type: external, topic: t, next: z}, z: {type: end}}}");
            rig.start("f");

            int next = StoreFormat.NEWEST.number() + 1;
            if (store == TestStore.POSTGRESQL) {
                PostgresSchemas.run(
                                "SELECT pg_get_triggerdef(t.oid) FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid"
                                        + " WHERE relnamespace = '" + PostgresSchemas.schemaOf(rig.database)
                                        + "'::regnamespace")
                        .forEach(trigger -> PostgresSchemas.run(
                                trigger.replace("CREATE", "CREATE OR REPLACE").replaceFirst("< \\d+", "< " + next)));
            } else {
                var database = MongoDatabases.databaseOf(rig.database);
                database.runCommand(new Document("collMod", "writer_fences")
                        .append("validator", Filters.gte("format", next).toBsonDocument()));
                database.getCollection("writer_fences").deleteMany(Filters.empty());
            }

            Rig.assertRefused(
                    Code.UNAVAILABLE, "", () -> rig.sluice().instances().start("f", Map.of()));
            Rig.assertRefused(Code.UNAVAILABLE, "", () -> rig.fetch("t"));
            Rig.await("the node to be unready", () -> !rig.sluice().isReady());
        }
    }
}
