package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

class AuthorsTest {
    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void historyNamesWhoAnsweredOrSentAndNobodyForWhatFollows(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                    key: review
                    start: ask
                    steps:
                      ask: { type: external, next: early, catch: { no: { error: declined, next: ask } } }
                      early: { type: receive, event: early, next: late }
                      late: { type: receive, event: late, next: done }
                      done: { type: end }
                    """);
            String id = rig.start(NewInstance.of("review").businessKey("k"));
            Supplier<String> task = () -> rig.get(id).waits().getFirst().taskId();
            Function<String, Sluice> as = rig.sluice()::actingAs;

            as.apply("clerk").tasks().claim(task.get(), "clerk");
            as.apply("manager").tasks().unclaim(task.get());
            as.apply("auditor").tasks().fail(task.get(), null, new BusinessError("declined"));
            as.apply("shop").events().send(Event.of("early").key("k"));
            as.apply("approver").tasks().complete(task.get(), Map.of());
            as.apply("bank").events().sendTo(id, Event.of("late"));

            assertThat(rig.sluice().instances().history(id))
                    .extracting(event -> event.type() + " " + event.step() + " "
                            + event.data().get("by"))
                    .containsSubsequence(
                            "task.unclaimed ask manager",
                            "error.caught ask auditor",
                            "step.finished ask approver",
                            "event.received early shop",
                            "event.received late bank",
                            "step.finished done null");
        }
    }
}
