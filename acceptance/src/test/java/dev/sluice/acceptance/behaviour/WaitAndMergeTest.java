package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Event;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

class WaitAndMergeTest {
    @OnEveryStore
    void aWaitEndsWithTheFirstOfItsCatches(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                key: offer
                start: answer
                steps:
                  answer:
                    type: wait
                    catch:
                      accepted: {name: Accepted, event: accepted, next: ship}
                      cheap: {when: = price < 10, next: buy}
                      late: {after: 1d, next: done}
                  ship: {type: external, next: done}
                  buy: {type: external, next: done}
                  done: {type: end}
                """);
            String told = rig.start("offer");
            String changed = rig.start("offer");
            assertThat(rig.waitingAt(told)).containsExactly("answer");

            rig.sluice().events().sendTo(told, Event.of("accepted"));
            rig.sluice().instances().changeVariables(changed, Map.of("price", 5), List.of());
            rig.settle();

            assertThat(rig.waitingAt(told)).containsExactly("ship");
            assertThat(rig.waitingAt(changed)).containsExactly("buy");
            assertThatThrownBy(() -> rig.publish("{key: stuck, start: a, steps: {a: {type: wait}}}"))
                    .hasMessageContaining("it would never end");
        }
    }

    @OnEveryStore
    void aCallMergesItsOutputAndHandsOnABusinessKeyThatItMayLack(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("{key: child, start: a, steps: {a: {type: set, set: {b: = a + 1}, next: z}, z: {type: end}}}");
            rig.publish("""
                key: parent
                start: all
                steps:
                  all: {type: call, flow: child, merge: true, businessKey: = business key(), next: some}
                  some: {type: call, flow: child, input: {a: 10}, output: {c: = b}, merge: true, next: wrong}
                  wrong: {type: call, flow: child, output: = b, merge: true, next: done}
                  done: {type: end}
                """);
            String id = rig.start("parent", Map.of("a", 1));

            assertThat(new TreeMap<>(rig.sluice().instances().get(id).variables()))
                    .hasToString("{a=1, b=2, c=11}");
            assertThat(rig.waitingAt(id)).containsExactly("wrong");
            assertThat(rig.openIncidents(id)).hasSize(1);
        }
    }
}
