package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.List;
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

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.POSTGRESQL, TestStore.MONGODB})
    void whoeverComesByIsNotNamedForWhatWasOwedToTheInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.handler("broken", task -> {
                throw new IllegalStateException("Out of order");
            });
            rig.publish("""
                key: stuck
                start: pack
                steps:
                  pack: { type: task, handler: broken, retry: { attempts: 1 }, next: rest, catch: { off: { event: recall, next: rest } } }
                  rest: { type: timer, after: 1d, next: done }
                  done: { type: end }
                """);
            String recalled = rig.start("stuck");
            String cancelled = rig.start("stuck");
            rig.settle();
            rig.close(rig.sluice());
            // A node that is not started does no chores, so the broadcast stays owed.
            try (Sluice idle =
                    Sluice.builder().store(rig.database.url()).clock(rig.clock).build()) {
                idle.actingAs("bob").instances().cancel(cancelled);
                idle.events().send(Event.of("recall").broadcast(true));
                idle.actingAs("ann").instances().changeVariables(recalled, Map.of("note", 1), List.of());

                Function<String, List<String>> authors = id -> idle.instances().history(id).stream()
                        .map(event -> event.type() + " " + event.data().get("by"))
                        .toList();
                assertThat(authors.apply(recalled))
                        .containsSubsequence("incident.resolved null", "variables.changed ann");
                assertThat(authors.apply(cancelled)).contains("incident.resolved bob");
            }
        }
    }
}
