package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.sluice.Instance;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a later release understands is left as it is, and holds nothing else up. */
class LaterReleaseTest {
    private static final String FLOW = """
            key: %s
            start: wait
            steps:
              wait: { type: timer, after: 1h, next: note }
              note: { type: set, set: { n: = 1 + 1 }, next: end }
              end: { type: end }
            """;

    private Rig rig;
    private String strange;
    private String plain;

    private void startOneOfEachFlow(TestStore store) {
        rig = new Rig(store);
        rig.publish(FLOW.formatted("strange"));
        rig.publish(FLOW.formatted("plain"));
        strange = rig.start("strange");
        plain = rig.start("plain");
    }

    @AfterEach
    void close() {
        if (rig != null) {
            rig.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "type":"set"  | "type":"decide"
            "type":"set"  | "type":"set","redo":"end"
            = 1 + 1       | = a later function(1)
            1h            | 1 working day
            "start"       | "format":2,"start"
            """)
    void aFlowWithSomethingNewWaitsForANodeThatKnowsIt(String old, String later) {
        startOneOfEachFlow(TestStore.MEMORY);
        DocumentKey version = Names.definition("strange", 1);
        String original = rewrite(version, body -> body.replace(escaped(old), escaped(later)));
        rig.restart();

        assertOnlyThePlainOneEnds();
        Rig.assertRefused(Code.UNAVAILABLE, "a later release", () -> rig.start("strange"));

        rewrite(version, body -> original);
        rig.advance("1m");
        assertThat(rig.get(strange).variables()).containsEntry("n", 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "after":"1h"  | "after":"1h","at":"2040-01-01"
            "set":{       | "unset":["n"],"set":{
            """)
    void aStoredFlowIsNotHeldToTheRulesOfPublishing(String old, String againstTheRules) {
        startOneOfEachFlow(TestStore.MEMORY);
        rewrite(Names.definition("strange", 1), body -> body.replace(escaped(old), escaped(againstTheRules)));
        rig.restart();

        rig.advance("1h");

        assertThat(rig.get(strange).state()).isEqualTo(Instance.State.COMPLETED);
    }

    @OnEveryStore
    void aVisitWithANewFieldIsNotRewritten(TestStore store) {
        startOneOfEachFlow(store);
        TaskContent was = timer().content();
        String later = was.body().replaceFirst("\\{", "{\"scope\":7,");
        rewriteTimer(was.queue(), later);

        assertOnlyThePlainOneEnds();

        assertThat(timer().content().body()).isEqualTo(later);
    }

    @OnEveryStore
    void aFlowStateWithANewFieldIsNotRewritten(TestStore store) {
        startOneOfEachFlow(store);
        rewrite(Names.flow("strange"), body -> body.replaceFirst("\\{", "{\"throttle\":7,"));

        assertOnlyThePlainOneEnds();

        Rig.assertRefused(
                Code.UNAVAILABLE, "throttle", () -> rig.sluice().flows().stop("strange"));
    }

    @OnEveryStore
    void aQueueOfANewKindIsPassedOver(TestStore store) {
        startOneOfEachFlow(store);
        rewriteTimer("strange/THROTTLE/", timer().content().body());

        assertOnlyThePlainOneEnds();
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void aTaskOfANewKindIsPassedOverInItsQueue(TestStore store) {
        startOneOfEachFlow(store);
        rig.advance("1m");
        String behind = rig.start("strange");
        if (store == TestStore.POSTGRESQL) {
            PostgresSchemas.run("SET LOCAL sluice.format = 99; UPDATE " + PostgresSchemas.schemaOf(rig.database)
                    + ".executable_tasks SET kind = 'UNDO' WHERE instance_id = '" + strange + "'");
        } else {
            MongoDatabases.databaseOf(rig.database)
                    .getCollection("executable_tasks")
                    .updateMany(Filters.eq("instanceId", strange), Updates.set("kind", "UNDO"));
        }

        rig.clock.advance(Duration.ofHours(2));

        Rig.await("the task behind it", () -> rig.get(behind).state() == Instance.State.COMPLETED);
        Rig.assertRefused(Code.UNAVAILABLE, "UNDO", () -> rig.get(strange));
    }

    private void assertOnlyThePlainOneEnds() {
        rig.advance("1h");
        assertThat(rig.get(plain).state()).isEqualTo(Instance.State.COMPLETED);
        assertThat(timer().state().status()).isEqualTo(TaskStatus.PENDING);
        assertThat(rig.openIncidents(strange)).isEmpty();
        assertThat(rig.sluice().isReady()).isTrue();
    }

    private EngineRepository store() {
        return Internals.of(rig.sluice()).node().store;
    }

    private TaskRow timer() {
        return store().findTasksOfInstances(List.of(strange)).getFirst();
    }

    private void rewriteTimer(String queue, String body) {
        TaskRow timer = timer();
        TaskContent content = new TaskContent(timer.content().revision() + 1, queue, "wait", null, null, body);
        commit(UnitOfWork.builder("strange", 0).updateTask(new TaskUpdate(timer.id(), content, null)));
    }

    /** Gives the body that it had. */
    private String rewrite(DocumentKey key, UnaryOperator<String> change) {
        Document stored = store().findDocument(key).orElseThrow();
        String body = change.apply(stored.body());
        assertThat(body).isNotEqualTo(stored.body());
        commit(UnitOfWork.builder("strange", 0).putNext(key, stored.revision(), null, body));
        return stored.body();
    }

    private void commit(UnitOfWork.Builder unit) {
        assertThat(store().commitWork(unit.build())).isInstanceOf(CommitResult.Committed.class);
    }

    /** A version holds its flow as a JSON string. */
    private static String escaped(String json) {
        return json.replace("\"", "\\\"");
    }
}
