package dev.sluice.internal.runtime.commit;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import org.jspecify.annotations.Nullable;

/** The row of a unit's instance, without reading it again. */
final class UnitInstance {
    private UnitInstance() {}

    /** The unit's instance: as it was read if it is updated, and as it is written if it is created or finished. */
    static @Nullable InstanceRow before(UnitOfWork unit, Facts facts) {
        return switch (unit.instance()) {
            case InstanceChange.Create create -> create.row();
            case InstanceChange.Finish finish -> finish.row();
            case InstanceChange.Update update ->
                facts.get(new Read.LiveInstance(update.id())).orElseThrow();
            case null, default ->
                unit.rows().outbox().stream()
                        .filter(row -> !row.stream().startsWith(OutboxRow.FLOW_STREAMS))
                        .findAny()
                        .flatMap(row -> facts.get(new Read.FinishedHead(row.stream())))
                        .orElse(null);
        };
    }

    /** The instance as the commit left it, unless another commit came between the reading and the writing. */
    static @Nullable InstanceRow after(UnitOfWork unit, @Nullable InstanceRow instance, @Nullable InstanceHead head) {
        if (unit.instance() instanceof InstanceChange.Update update && instance != null && head != null) {
            return instance.head().revision() + 1 == head.revision() ? instance.after(head, update.variables()) : null;
        }
        return instance;
    }
}
