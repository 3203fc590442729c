package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.NewInstance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Map;
import java.util.function.Function;

/** Erasing an instance lets go of its id, while work that was decided earlier may still be on its way. */
class LateErasureTest {
    private static final String BRIEF = """
            key: brief
            start: done
            steps:
              done: { type: end }
            """;

    @OnEveryStore
    void aLateErasureSparesTheNextInstanceWithTheSameId(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(BRIEF);
            String id = rig.start(NewInstance.of("brief").id("order-1"));
            UnitOfWork late = decide(rig, facts -> InstanceDecisions.erase(facts, id, Long.MAX_VALUE));
            rig.sluice().instances().delete(id);
            rig.advance("1s");
            rig.start(NewInstance.of("brief").id(id));

            assertThat(node(rig).store.commitWork(late)).isInstanceOf(CommitResult.Conflict.class);
            assertThat(rig.path(id)).containsExactly("done");
        }
    }

    @OnEveryStore
    void aLateRoundOfACallCannotStartAnErasedChildAgain(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(BRIEF);
            rig.publish("""
                    key: parent
                    start: call
                    steps:
                      call: { type: call, flow: brief, next: done }
                      done: { type: end }
                    """);
            rig.start("parent");
            String id = rig.sluice()
                    .instances()
                    .query()
                    .flow("brief")
                    .list()
                    .getFirst()
                    .id();
            InstanceBody.Parent parent = InstanceBody.of(node(rig)
                            .store
                            .findInstance(InstanceTable.FINISHED, id)
                            .orElseThrow())
                    .parent();
            rig.sluice().instances().delete(id);

            node(rig)
                    .decider
                    .decide(
                            Request.ofEngine(),
                            facts -> StartDecisions.start(
                                    facts, new StartRequest("brief", id, true, null, Map.of(), parent)));

            assertThat(rig.sluice().instances().query().flow("brief").count()).isZero();
        }
    }

    /** Gives the unit without committing it. */
    private static UnitOfWork decide(Rig rig, Function<Facts, Decision<Boolean>> decision) {
        return node(rig)
                .decider
                .decide(
                        Request.ofEngine(),
                        facts -> new Decision.Answer<>(((Decision.Commit<Boolean>) decision.apply(facts)).unit()));
    }

    private static Node node(Rig rig) {
        return Internals.of(rig.sluice()).node();
    }
}
