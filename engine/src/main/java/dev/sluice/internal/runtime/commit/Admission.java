package dev.sluice.internal.runtime.commit;

import dev.sluice.internal.runtime.support.Slots;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import org.jspecify.annotations.Nullable;

/** The one place at which the tasks that a commit creates are let onto this node. */
public interface Admission {
    /** A unit with the slots that are set aside for its tasks. */
    interface Reservation {
        UnitOfWork unit();

        void cancel();

        /** {@code instance} is as the commit left it, if that is known. */
        void committed(@Nullable InstanceRow instance);
    }

    /** {@code current} is the slot of the task that decided the unit, which a task that it creates may inherit. */
    Reservation reserve(UnitOfWork unit, Slots.@Nullable Turn current);
}
