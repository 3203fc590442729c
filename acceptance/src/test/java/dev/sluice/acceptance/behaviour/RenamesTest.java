package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BlockedInstance;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Preview;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;

class RenamesTest {
    private static String flow(String step, String fields) {
        return "key: wait\nstart: " + step + "\nsteps: { " + step + ": { type: timer, next: done, " + fields
                + " }, done: { type: end } }";
    }

    @OnEveryStore
    void aRollBackTakesInstancesBackOverRenames(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("first", "after: 1h"));
            String id = rig.start("wait");
            rig.publish(flow("second", "after: 2h, formerly: [first]"));
            rig.publish(flow("third", "after: 3h, formerly: [second]"));
            rig.publish(flow("third", "after: 4h"), InFlight.MIGRATE);
            rig.settle();
            assertThat(rig.waitingAt(id)).containsExactly("third");

            rig.sluice().flows().rollBack("wait", 2, InFlight.RETIME);
            rig.settle();
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(2));

            assertThat(rig.sluice()
                            .flows()
                            .preview(FlowFile.of(flow("first", "after: 1h")), InFlight.MIGRATE)
                            .impact())
                    .isEqualTo(new Preview.Impact(1, 0, 1, 0, 0));
            rig.sluice().flows().rollBack("wait", 1, InFlight.MIGRATE);
            rig.settle();
            assertThat(rig.waitingAt(id)).containsExactly("first");
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(1));
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aStepThatTwoWereMergedIntoHasNoWayBack(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                    key: wait
                    start: a
                    steps: { a: { type: timer, after: 1h, next: b }, b: { type: timer, after: 1h, next: done }, done: { type: end } }
                    """);
            rig.publish(flow("both", "after: 2h, formerly: [a, b]"));
            rig.start("wait");

            rig.sluice().flows().rollBack("wait", 1, InFlight.MIGRATE);
            rig.settle();

            assertThat(rig.sluice().flows().blocked("wait", 10, null).items())
                    .extracting(BlockedInstance::reason)
                    .containsExactly("Step both is not in version 3");
        }
    }
}
