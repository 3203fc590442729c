package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.BAD_REQUEST;
import static dev.sluice.SluiceException.Code.NOT_FOUND;
import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BatchOperation;
import dev.sluice.BatchRun;
import dev.sluice.Batches;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Preview;
import dev.sluice.Sluice;
import dev.sluice.VariableChange;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.flow.Reach;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchTest {
    private static final String FLOW = """
        key: claim
        start: route
        steps:
          route: {type: choice, cases: [{when: = n > 2, next: wrong}], default: right}
          wrong: {type: timer, after: 1d, next: done}
          right: {type: external, next: done}
          done: {type: end}
        """;

    @OnEveryStore
    void aDryRunGivesTheCountsThatTheBatchThenHas(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<String> ids = startSome(rig, 6);
            Batches batches = rig.sluice().actingAs("ops").batches();
            BatchOperation move = new BatchOperation.Move("wrong", "right", Map.of("moved", true));

            BatchRun dry = batches.preview(claims(rig), move);
            assertThat(dry)
                    .extracting(BatchRun::state, BatchRun::total, BatchRun::done, BatchRun::blocked)
                    .containsExactly(BatchRun.State.DONE, 6L, 3L, 3L);
            assertThat(dry.details().getFirst().reason())
                    .isEqualTo("The instance is not waiting at \"wrong\", but at right");
            assertThat(dry.details().getFirst().sampleIds()).containsExactlyInAnyOrderElementsOf(ids.subList(0, 3));
            assertThat(claims(rig).atStep("wrong").count()).isEqualTo(3);

            BatchRun begun = batches.start(claims(rig), move);
            String later = rig.start("claim", Map.of("n", 9));

            assertThat(batches.get(begun.id()))
                    .extracting(
                            BatchRun::state, BatchRun::total, BatchRun::done, BatchRun::blocked, BatchRun::startedBy)
                    .containsExactly(BatchRun.State.DONE, 6L, 3L, 3L, "ops");
            assertThat(claims(rig).atStep("wrong").list())
                    .extracting(Instance::id)
                    .containsExactly(later);
            assertThat(rig.history(ids.getLast(), "step.moved").getFirst().data())
                    .containsEntry("by", "ops");
            assertThat(batches.page("claim", 10, null).items())
                    .extracting(BatchRun::id)
                    .containsExactly(begun.id());
        }
    }

    @OnEveryStore
    void eachOperationDoesWhatItDoesToOneInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<String> ids = startSome(rig, 4);
            String broken = rig.start("claim", Map.of("n", "many"));

            assertThat(run(
                            rig,
                            claims(rig).hasIncident(true),
                            new BatchOperation.SetVariables(VariableChange.of(Map.of("n", 1), List.of()))))
                    .isEqualTo(1);
            assertThat(run(rig, claims(rig), new BatchOperation.Retry())).isEqualTo(1);
            assertThat(rig.waitingAt(broken)).containsExactly("right");
            assertThat(run(rig, claims(rig).where("n", "<", 2), new BatchOperation.Pause()))
                    .isEqualTo(3);
            assertThat(run(rig, claims(rig), new BatchOperation.Resume())).isEqualTo(3);
            assertThat(run(rig, claims(rig).atStep("wrong"), new BatchOperation.Skip(null)))
                    .isEqualTo(1);
            assertThat(run(rig, claims(rig), new BatchOperation.Cancel(false))).isEqualTo(4);
            assertThat(run(rig, claims(rig).state(Instance.State.CANCELLED), new BatchOperation.Restart(null)))
                    .isEqualTo(4);
            assertThat(rig.waitingAt(rig.get(ids.getFirst()).restartedAs())).containsExactly("right");
            assertThat(run(rig, claims(rig), new BatchOperation.Delete())).isEqualTo(9);
            assertThat(claims(rig).count()).isZero();
        }
    }

    @OnEveryStore
    void aBatchThatIsStoppedChangesNoMore(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(FLOW);
            Rig.race(IntStream.range(0, 8)
                    .<Runnable>mapToObj(thread -> () -> IntStream.range(0, 100)
                            .forEach(each -> rig.sluice().instances().start("claim", Map.of("n", 5))))
                    .toList());
            Batches batches = rig.sluice().batches();

            BatchRun stopped = rig.sluice()
                    .actingAs("ops")
                    .batches()
                    .stop(batches.start(claims(rig), new BatchOperation.Pause()).id());
            rig.settle();

            assertThat(claims(rig).state(Instance.State.PAUSED).count()).isEqualTo(stopped.done());
            assertThat(batches.get(stopped.id()).done()).isEqualTo(stopped.done());
            assertThat(run(rig, claims(rig), new BatchOperation.Pause())).isEqualTo(800 - stopped.done());
        }
    }

    @Test
    void aLongPreviewGoesOnAloneAndEndsWithTheSameCounts() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(FLOW);
            IntStream.range(0, 6_500)
                    .forEach(each -> rig.sluice().instances().start("claim", Map.of("n", each % 2 * 5)));
            FlowFile longer = FlowFile.of(FLOW.replace("1d", "2d"));

            BatchRun dry = rig.sluice().batches().preview(claims(rig), new BatchOperation.Skip("wrong"));
            Preview begun = rig.sluice().flows().beginPreview(longer, InFlight.RETIME);
            rig.settle();

            assertThat(dry.state()).isEqualTo(BatchRun.State.RUNNING);
            assertThat(rig.sluice().batches().get(dry.id()))
                    .extracting(BatchRun::state, BatchRun::done, BatchRun::blocked)
                    .containsExactly(BatchRun.State.DONE, 3_250L, 3_250L);
            Preview ended = rig.sluice().flows().beginPreview(longer, InFlight.RETIME);
            assertThat(ended).isEqualTo(rig.sluice().flows().preview(longer, InFlight.RETIME));
            assertThat(ended.impact().later()).isEqualTo(3_250);
            assertThat(begun.progress().total()).isEqualTo(6_500);
            assertThat(rig.sluice().flows().getPreview("claim", begun.progress().id()))
                    .isEqualTo(ended);
            assertThat(claims(rig).atStep("wrong").count()).isEqualTo(3_250);
        }
    }

    @OnEveryStore
    void itsSearchMustNameAFlow(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Batches batches = rig.sluice().batches();
            assertRefused(
                    BAD_REQUEST,
                    "names a flow",
                    () -> batches.start(rig.sluice().instances().query(), new BatchOperation.Delete()));
            assertRefused(NOT_FOUND, "no flow", () -> batches.start(claims(rig), new BatchOperation.Delete()));
            assertRefused(NOT_FOUND, "no batch", () -> batches.stop("nothing"));
        }
    }

    @Test
    void anotherTeamNeitherSeesNorStartsOne() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            startSome(rig, 1);
            String id = rig.sluice()
                    .batches()
                    .start(claims(rig), new BatchOperation.Pause())
                    .id();
            Sluice other = Internals.of(rig.sluice())
                    .actingWith(new Rights("other", null, Reach.checked(List.of("other-*")), Map.of()));

            assertThat(other.batches().page(null, 10, null).items()).isEmpty();
            assertRefused(NOT_FOUND, "no batch", () -> other.batches().stop(id));
            assertRefused(
                    NOT_FOUND, "no flow", () -> other.batches().preview(claims(rig), new BatchOperation.Delete()));
            assertRefused(NOT_FOUND, "no flow", () -> other.flows().delete("claim", true));
        }
    }

    private static List<String> startSome(Rig rig, int count) {
        rig.publish(FLOW);
        return IntStream.range(0, count)
                .mapToObj(n -> rig.start("claim", Map.of("n", n)))
                .toList();
    }

    private static InstanceQuery claims(Rig rig) {
        return rig.sluice().instances().query().flow("claim");
    }

    private static long run(Rig rig, InstanceQuery instances, BatchOperation operation) {
        long foreseen = rig.sluice().batches().preview(instances, operation).done();
        String id = rig.sluice().batches().start(instances, operation).id();
        rig.settle();
        assertThat(rig.sluice().batches().get(id))
                .extracting(BatchRun::state, BatchRun::done)
                .containsExactly(BatchRun.State.DONE, foreseen);
        return foreseen;
    }
}
