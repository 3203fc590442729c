package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.StoreFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailedCatchTest {
    private static String flow(String step, String catches) {
        return """
                key: job
                start: work
                steps:
                  work: {%s, next: done, catch: {%s}}
                  done: {type: end}
                """.formatted(step, catches);
    }

    private static Rig rig(TestStore store) {
        return new Rig(store)
                .handler("break", task -> {
                    throw new IllegalStateException("out of order");
                })
                .handler("decline", task -> {
                    throw new BusinessError("declined", "no funds");
                });
    }

    private static String problem(Rig rig, String id) {
        assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        return Json.write(rig.get(id).variables().get("problem"));
    }

    @OnEveryStore
    void spentAttemptsTakeTheFailedCatchAndNotTheOneForAnyError(TestStore store) {
        try (Rig rig = rig(store)) {
            String both = "any: {error: '*', next: done}, broken: {failed: true, result: problem, next: done}";
            rig.publish(flow("type: task, handler: break, inline: true, retry: {attempts: 2}", both));
            String id = rig.start("job");
            assertThat(rig.waitingAt(id)).containsExactly("work");
            rig.advance("10s");
            assertThat(problem(rig, id))
                    .contains("\"code\":\"failed\"", "out of order", "\"step\":\"work\",\"data\":null");
            assertThat(rig.history(id, "incident.opened")).isEmpty();

            rig.publish(flow("type: external, topic: jobs, retry: {attempts: 1}", both));
            String abandoned = rig.start("job");
            assertThat(rig.fetch("jobs")).hasSize(1);
            rig.advance("2m");
            Rig.await("the lease to expire", () -> rig.waitingAt(abandoned).isEmpty());
            assertThat(problem(rig, abandoned)).contains("lease expired");
        }
    }

    @OnEveryStore
    void anErrorCatchGetsTheErrorAndAFailedCatchLeavesItAlone(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("type: task, handler: decline", "broken: {failed: true, next: done}"));
            assertThat(rig.openIncidents(rig.start("job")))
                    .extracting(Incident::error)
                    .containsExactly("declined");

            rig.publish(flow("type: task, handler: decline", "no: {error: '*', result: problem, next: done}"));
            assertThat(problem(rig, rig.start("job")))
                    .isEqualTo("{\"code\":\"declined\",\"message\":\"no funds\",\"step\":\"work\",\"data\":null}");

            rig.publish("{key: child, start: z, steps: {z: {type: end, error: odd}}}");
            rig.publish(flow("type: call, flow: child", "no: {error: odd, result: problem, next: done}"));
            assertThat(problem(rig, rig.start("job"))).startsWith("{\"code\":\"odd\"");
        }
    }

    @OnEveryStore
    void aCatchThatIsAddedInFlightTakesOverFromThoseWhoRetryAndThoseWithAnIncident(TestStore store) {
        try (Rig rig = rig(store)) {
            String step = "type: task, handler: break, retry: {attempts: 2}";
            rig.publish(flow(step, ""));
            String stuck = rig.start("job");
            rig.advance("10s");
            String retrying = rig.start("job");

            rig.publish(flow(step, "broken: {failed: true, result: problem, next: done}"), InFlight.MIGRATE);
            rig.settle();
            rig.sluice().incidents().retry(rig.openIncidents(stuck).getFirst().id());
            rig.settle();
            rig.advance("10s");

            assertThat(List.of(problem(rig, stuck), problem(rig, retrying)))
                    .allMatch(problem -> problem.contains("out of order"));
        }
    }

    @Test
    void theNewCatchesWaitForTheUpgradeToBeFinished() {
        try (Sluice sluice =
                Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1)).build()) {
            List<FlowFile> files = Stream.of("c: {failed: true, next: done}", "c: {error: a, result: b, next: done}")
                    .map(catches -> FlowFile.of(flow("type: external", catches)))
                    .toList();
            files.forEach(file -> Rig.assertRefused(
                    SluiceException.Code.UPGRADE_UNFINISHED,
                    "/catch/c/",
                    () -> sluice.flows().publish(file, InFlight.KEEP)));

            sluice.upgrade().finish();

            assertThat(files)
                    .allMatch(
                            file -> sluice.flows().publish(file, InFlight.KEEP).added());
        }
    }
}
