package dev.sluice.internal.event;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Optional;

/** Withdrawing kept events. Each gives false if the event is not kept, or no longer. */
public final class KeptEventDecisions {
    private KeptEventDecisions() {}

    public static Decision<Boolean> withdrawFromFlow(Facts facts, DocumentKey key) {
        return facts.get(new Read.One(key))
                .filter(document ->
                        facts.rights().reach().covers(KeptEvent.of(document).flow()))
                .<Decision<Boolean>>map(document -> new Decision.Commit<>(
                        UnitOfWork.builder(KeptEvent.of(document).flow(), facts.now())
                                .consume(document)
                                .build(),
                        true))
                .orElse(new Decision.Answer<>(false));
    }

    public static Decision<Boolean> withdrawFromInstance(Facts facts, String instanceId, DocumentKey key) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(instanceId))
                .filter(found -> facts.rights().reach().covers(found.flow()));
        Optional<Document> document = facts.get(new Read.One(key));
        if (row.isEmpty() || document.isEmpty()) {
            return new Decision.Answer<>(false);
        }
        return UpToDate.change(facts, row.get(), edit -> {
            edit.inbox().withdraw(document.get());
            return edit.commit(true);
        });
    }
}
