package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.InstanceChange;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** A trigger's first step may run inline before its instance is stored, and the commit may then be lost. */
class RepeatedTriggerTest {
    private final List<String> keys = new CopyOnWriteArrayList<>();

    private Rig rig(TestStore store, String trigger) {
        Rig rig = new Rig(store).handler("charge", task -> keys.add(task.idempotencyKey()));
        AtomicBoolean failed = new AtomicBoolean();
        rig.configure(builder -> builder.store(WatchedStore.ofUnits(rig.database, unit -> {
            if (unit.instance() instanceof InstanceChange.Create && !failed.getAndSet(true)) {
                throw new StoreException(StoreException.Kind.UNAVAILABLE, "cut off", null);
            }
        })));
        rig.publish("key: bill\ntriggers: { go: { " + trigger + " } }\nstart: a\n"
                + "steps: { a: { type: task, handler: charge, inline: true, next: z }, z: { type: end } }");
        return rig;
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void anEventThatComesAgainGivesTheSameKey(TestStore store) {
        try (Rig rig = rig(store, "event: due")) {
            Event event = Event.of("due").id("message-1");
            assertRefused(SluiceException.Code.UNAVAILABLE, "cut off", () -> rig.send(event));
            rig.send(event);
            assertThat(keys).hasSize(2).containsOnly(keys.getFirst());

            rig.advance("8d");
            rig.send(event);
            assertThat(Set.copyOf(keys))
                    .as("once its id is forgotten, it is a new event")
                    .hasSize(2);
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void aTickThatIsTriedAgainGivesTheSameKey(TestStore store) {
        try (Rig rig = rig(store, "cron: '0 * * * *'")) {
            rig.advance("1h");
            assertThat(keys).hasSize(2).containsOnly(keys.getFirst());

            rig.advance("1h");
            assertThat(Set.copyOf(keys)).hasSize(2);
        }
    }
}
