package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.mongodb.MongoStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MongoStoreTest extends StoreTest {
    @BeforeEach
    void onlyIfSelected() {
        Assumptions.assumeTrue(TestStore.MONGODB.isSelected());
    }

    @Test
    void noHotOperationScansACollection() {
        database = TestStore.MONGODB.createUnused();
        repository = database.open();
        HotWork.run(repository);
        HotWork.addBacklog(repository);

        assertFewRowsIn(40, () -> HotWork.run(repository));
    }

    @Test
    void anInboxReadsFewDocumentsHoweverManyTasksAreOpen() {
        database = TestStore.MONGODB.createUnused();
        InboxWork inbox = new InboxWork(database);
        repository = database.open();

        assertFewRowsIn(20, () -> inbox.askAgain(repository));
    }

    private void assertFewRowsIn(int leastOperations, Runnable work) {
        Assumptions.assumeFalse(MongoDatabases.areSharded(), "A router has no profiler");
        MongoDatabase raw = MongoDatabases.databaseOf(database);
        raw.runCommand(BsonDocument.parse("{profile: 2}"));
        work.run();
        raw.runCommand(BsonDocument.parse("{profile: 0}"));
        List<BsonDocument> profile = raw.getCollection("system.profile", BsonDocument.class)
                .find(Filters.exists("keysExamined"))
                .into(new ArrayList<>());
        assertThat(profile).hasSizeGreaterThan(leastOperations).allSatisfy(operation -> {
            assertThat(operation.getString("planSummary", new BsonString("")).getValue())
                    .as(operation::toJson)
                    .doesNotContain("COLLSCAN");
            assertThat(operation.getNumber("keysExamined").intValue())
                    .as(operation::toJson)
                    .isLessThan(HotWork.FEW_ROWS);
            assertThat(operation.getNumber("docsExamined").intValue())
                    .as(operation::toJson)
                    .isLessThan(HotWork.FEW_ROWS);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "snappy", "zlib"})
    void aUrlMayAskForAnyOfTheServersCompressors(String compressor) {
        open(TestStore.MONGODB);
        LongSupplier received = () -> MongoDatabases.databaseOf(database)
                .runCommand(BsonDocument.parse("{serverStatus: 1}"))
                .getEmbedded(List.of("network", "compression", compressor, "decompressor", "bytesIn"), Number.class)
                .longValue();
        long before = received.getAsLong();
        String url = database.url() + (database.url().contains("?") ? "&" : "?") + "compressors=" + compressor;

        try (EngineRepository node = StoreUrls.resolve(url).open()) {
            Rows.commit(node, creating(instance("i")));
        }

        assertThat(received.getAsLong()).isGreaterThan(before);
    }

    @Test
    void aReplicaSetIsNotSharded() {
        Assumptions.assumeFalse(MongoDatabases.areSharded());
        open(TestStore.MONGODB);
        try (MongoClient client = MongoClients.create(database.url())) {
            assertThatThrownBy(() -> MongoStore.shard(
                            client, MongoDatabases.databaseOf(database).getName()))
                    .hasMessageContaining("give the URL of a mongos");
        }
    }

    @Test
    void aGroupTakesThreeCommandsAndAMajorityWhateverTheApplicationsClientSays() {
        open(TestStore.MONGODB);
        List<BsonDocument> commands = new CopyOnWriteArrayList<>();
        ConnectionString url = new ConnectionString(database.url());
        MongoClientSettings lax = MongoClientSettings.builder()
                .applyConnectionString(url)
                .writeConcern(WriteConcern.UNACKNOWLEDGED)
                .readPreference(ReadPreference.secondary())
                .addCommandListener(new CommandListener() {
                    @Override
                    public void commandStarted(CommandStartedEvent event) {
                        commands.add(BsonDocument.parse(event.getCommand().toJson()));
                    }
                })
                .build();
        try (MongoClient client = MongoClients.create(lax)) {
            try (EngineRepository node = ((StoreSource) MongoStore.of(client, url.getDatabase())).open()) {
                HotWork.run(node);
                Rows.commit(
                        node,
                        Stream.of("a", "b").map(id -> creating(instance(id)).createTask(pending("t" + id, 1))));
                commands.clear();

                Rows.commit(
                        node,
                        Stream.of("a", "b")
                                .map(id -> update(id)
                                        .guard(new Guard.Generation(FLOW, 0))
                                        .guard(Guard.Task.of(pending("t" + id, 1)))
                                        .deleteTask("t" + id)
                                        .history("[]")));

                assertThat(commands)
                        .extracting(BsonDocument::getFirstKey)
                        .containsExactly("aggregate", "bulkWrite", "commitTransaction");
                assertThat(commands).allMatch(command -> command.containsKey("maxTimeMS"));
                assertThat(commands.getLast()
                                .getDocument("writeConcern")
                                .getString("w")
                                .getValue())
                        .isEqualTo("majority");
            }
            assertThat(client.getDatabase(url.getDatabase()).listCollectionNames())
                    .contains("process_instances");
        }
    }

    @Test
    void aNodeWithoutARouterIsShutOutOfAShardedStore() {
        Assumptions.assumeFalse(MongoDatabases.areSharded());
        database = TestStore.MONGODB.createUnused();
        repository = database.open();
        commit(creating(instance("i")));
        var versions = MongoDatabases.databaseOf(database)
                .getCollection("schema_version", BsonDocument.class)
                .withWriteConcern(WriteConcern.MAJORITY);

        // As sharding does.
        versions.insertOne(BsonDocument.parse("{_id: 'layout', homes: [0, 2048], hasStrays: false}"));
        repository.awaitEarlierGenerations();

        assertThat(attempt(update("i")))
                .isInstanceOfSatisfying(
                        CommitResult.Failed.class,
                        failed -> assertThat(failed.cause()).hasMessageContaining("mongos"));
        assertThatThrownBy(database::open).hasMessageContaining("deleteOne({_id: 'layout'})");
        versions.deleteOne(Filters.eq("layout"));
        commit(update("i"));
    }
}
