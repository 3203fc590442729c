package dev.sluice.internal.store.unit;

import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import org.jspecify.annotations.Nullable;

/** What a unit of work does to its instance. */
public sealed interface InstanceChange {
    String id();

    /** Creates it, in the table that its status says: an instance may finish in its first commit. */
    record Create(InstanceRow row) implements InstanceChange {
        @Override
        public String id() {
            return row.id();
        }
    }

    /** Changes a live one by difference, so that it holds whatever else has been committed meanwhile. */
    record Update(String id, @Nullable Shift shift, int visitsDelta, int keptEventsDelta, VariableDelta variables)
            implements InstanceChange {
        public InstanceHead applyTo(InstanceHead head) {
            return new InstanceHead(
                    shift == null ? head.status() : shift.status(),
                    shift == null ? head.version() : shift.version(),
                    shift == null ? head.rollout() : shift.rollout(),
                    head.epoch() + (shift == null ? 0 : 1),
                    head.revision() + 1,
                    head.visits() + visitsDelta,
                    head.keptEvents() + keptEventsDelta);
        }
    }

    /** A change that raises the epoch. */
    record Shift(InstanceStatus status, int version, int rollout) {}

    /** Deletes the live one and keeps {@code row} as the finished one. The unit must guard the revision. */
    record Finish(InstanceRow row) implements InstanceChange {
        @Override
        public String id() {
            return row.id();
        }
    }

    /** Deletes a finished one with its history and incidents. */
    record Erase(String id) implements InstanceChange {}
}
