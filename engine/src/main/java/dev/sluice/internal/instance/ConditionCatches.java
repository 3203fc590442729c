package dev.sluice.internal.instance;

import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.store.task.TaskKind;

/** The catches that wait for the variables to meet a condition. */
public final class ConditionCatches {
    private ConditionCatches() {}

    /** Takes those that have become true. */
    static void check(InstanceEdit edit, OpenVisit open) {
        if (open.isOver() || open.kind == TaskKind.ENTRY) {
            return;
        }
        for (Catch candidate : edit.stepOf(open).catches()) {
            // An earlier one may have ended the visit, or have had it stop waiting for this one.
            if (candidate.cause() instanceof Catch.Condition condition
                    && !open.isOver()
                    && Frames.waitingAt(edit.stepOf(open), open.visit).catches().contains(candidate)) {
                if (!isMet(edit, open, condition)) {
                    open.visit.conditionsMet.remove(candidate.id());
                } else if (candidate.interrupt() || !open.visit.conditionsMet.contains(candidate.id())) {
                    take(edit, open, candidate);
                }
            }
        }
    }

    public static void take(InstanceEdit edit, OpenVisit open, Catch met) {
        edit.cameIn(new Input.Satisfied(open.path(), met.id()));
        edit.history().add(new StepEntry.ConditionMet(open.visit.step, met.id()));
        open.visit.conditionsMet.add(met.id());
        edit.walk().takeCatch(open, met);
    }

    /** To wait for a variable that nothing has set yet is what a condition is for, so that is no failure. */
    private static boolean isMet(InstanceEdit edit, OpenVisit open, Catch.Condition condition) {
        int missesBefore = edit.variables().misses();
        try {
            return Evaluate.condition(condition.when(), edit.locals().scope(open.visit.sees()));
        } catch (ExpressionException e) {
            if (edit.variables().misses() == missesBefore && open.visit.incident == null) {
                edit.incidents().open(open, e.getMessage());
            }
            return false;
        }
    }
}
