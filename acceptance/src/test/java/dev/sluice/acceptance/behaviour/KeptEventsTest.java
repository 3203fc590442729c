package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Events.Outcome;
import dev.sluice.HistoryEvent;
import dev.sluice.NewInstance;
import dev.sluice.SluiceException.Code;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.Map;

class KeptEventsTest {
    private static final String PARCELS = """
            key: parcels
            start: pack
            steps:
              pack: { type: external, next: arrive }
              arrive: { type: receive, event: arrived, key: [a, b], since: any, next: done }
              done: { type: end }
            """;

    @OnEveryStore
    void aKeptEventIsListedUntilItIsTakenWithdrawnOrTooOld(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(PARCELS);
            Events events = rig.sluice().events();
            assertThat(rig.send(Event.of("arived").key("a")).outcome()).isEqualTo(Outcome.UNWANTED);
            assertThat(rig.send(Event.of("arrived").key("a").data(1)).outcome()).isEqualTo(Outcome.KEPT);
            rig.send(Event.of("arrived").key("b"));
            rig.send(Event.of("arrived").key("c"));
            assertThat(events.kept().flow("parcels").count()).isEqualTo(3);
            assertThat(events.kept().flow("other").list()).isEmpty();

            Events.Kept kept = events.kept()
                    .flow("parcels")
                    .type("arrived")
                    .key("a")
                    .list()
                    .getFirst();
            assertThat(kept.data()).isEqualTo(1);
            assertThat(kept.expiresAt()).isEqualTo(kept.acceptedAt().plusSeconds(3_600));
            events.withdraw(kept.id());
            assertRefused(Code.NOT_FOUND, "not kept", () -> events.withdraw(kept.id()));
            assertRefused(Code.NOT_FOUND, "not kept", () -> events.withdraw("?"));

            String id = rig.start("parcels");
            rig.complete(id, "pack", Map.of());
            assertThat(rig.get(id).waits().getFirst().events())
                    .extracting(Wait.AwaitedEvent::key)
                    .containsExactly("a");
            assertThat(events.kept().list()).extracting(Events.Kept::key).containsExactly("c");
            assertThat(rig.send(Event.of("arrived").key("a")).outcome()).isEqualTo(Outcome.TAKEN);
            rig.advance("1h");
            assertThat(events.kept().list()).isEmpty();
        }
    }

    @OnEveryStore
    void anEventWithoutAKeyCountsForNoneOfSeveral(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(PARCELS);
            Events events = rig.sluice().events();
            String id = rig.start(NewInstance.of("parcels").id("parcel 1"));
            assertThat(events.sendTo(id, Event.of("arrived")).outcome()).isEqualTo(Outcome.KEPT);
            rig.complete(id, "pack", Map.of());

            assertRefused(Code.BAD_REQUEST, "several keys", () -> events.sendTo(id, Event.of("arrived")));
            assertThat(rig.get(id).waits().getFirst().events()).hasSize(2);

            events.withdraw(events.kept().instance(id).list().getFirst().id());
            assertThat(events.kept().instance(id).count()).isZero();
            assertThat(rig.sluice().instances().history(id))
                    .extracting(HistoryEvent::type)
                    .containsSubsequence("event.kept", "event.withdrawn");
        }
    }
}
