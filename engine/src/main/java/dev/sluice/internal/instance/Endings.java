package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import java.util.Optional;

/** The ends of a path that end more than the path. */
final class Endings {
    private Endings() {}

    static void terminate(InstanceEdit edit, OpenVisit entry) {
        edit.walk().leave(entry);
        Within within = entry.visit.route.within();
        if (within == null) {
            edit.end(InstanceStatus.COMPLETED, null);
            return;
        }
        OpenVisit frame = edit.visits().get(within.id());
        Frames.interruptInside(edit, frame);
        Frames.closeIfEmpty(edit, frame);
    }

    static void fail(InstanceEdit edit, OpenVisit entry, String code) {
        Optional<Troubles.Taker> taker = Troubles.find(edit, entry, Troubles.Kind.ERROR, code);
        if (taker.isPresent()) {
            Troubles.take(
                    edit, entry, entry.visit.step, taker.get(), new Outcome.Raised(code, code, VariableDelta.NONE));
        } else if (entry.visit.route.within() == null) {
            edit.walk().leave(entry);
            edit.end(InstanceStatus.FAILED, code);
        } else if (!Troubles.passToParent(edit, entry, code)) {
            edit.incidents().open(entry, "Nothing catches the error " + code, code);
        }
    }
}
