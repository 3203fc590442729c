package dev.sluice.internal.instance;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.unit.Guard;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts on record the visits that may have to be undone. */
public final class Deeds {
    /** A decision's deeds are numbered from its instance's revision. No commit ends this many visits. */
    private static final int BITS_PER_REVISION = 24;

    /** A scan reads the deeds, so they are kept small. */
    private static final int MOST_DATA_CHARS = 2_000;

    private final InstanceEdit edit;
    private int recorded;

    Deeds(InstanceEdit edit) {
        this.edit = edit;
    }

    /** Whether an undo, its own or that of a scope around it, must know of each attempt at the step. */
    static boolean areKeptFor(FlowDefinition flow, Step step) {
        return flow.implied().hasUndo()
                && (step.undo() != null || flow.scopesAround(step).anyMatch(scope -> scope.undo() != null));
    }

    long nextNumber() {
        return (edit.before().head().revision() << BITS_PER_REVISION) + recorded + 1;
    }

    void recordFinished(OpenVisit open) {
        if (hasOwnUndo(open)) {
            record(open, false, false);
        }
    }

    /** Gives true if the visit is to stay, as its attempt is out. */
    boolean recordInterrupted(OpenVisit open) {
        Frame frame = open.visit.frame;
        if (frame != null && frame.undoes != null) {
            put(frame.undoes);
            return false;
        }
        if (open.kind == TaskKind.ENTRY || !areKeptFor(edit.definition(), edit.stepOf(open))) {
            return false;
        }
        Input.Attempted known = attemptsOf(open);
        long number = (known.mayHaveActed() || known.isOut()) && hasOwnUndo(open)
                ? record(open, known.mayHaveActed(), known.isOut())
                : 0;
        if (known.isOut()) {
            open.visit.mayHaveActed = known.mayHaveActed();
            open.visit.lateFor = number;
            edit.history().add(new StepEntry.UndoAwaiting(open.visit.step, open.visit.route.idempotencyKey(edit.id())));
        }
        return known.isOut();
    }

    /** The attempt of a late visit has ended: with a {@code result} as JSON text, if it succeeded. */
    public void answer(OpenVisit late, boolean mayHaveActed, @Nullable String result) {
        edit.cameIn(new Input.Answered(late.path(), mayHaveActed, result));
        edit.visits().end(late);
        long number = Objects.requireNonNull(late.visit.lateFor);
        if (number > 0) {
            Deed deed = Json.read(edit.documents().get(Deed.key(edit.id(), number)), Deed.class);
            if (result != null) {
                Deed.Data data = dataOf(deed);
                announce(late, put(with(deed.answered(false), new Deed.Data(data.input(), result, data.scopes()))));
            } else if (mayHaveActed || late.visit.mayHaveActed) {
                announce(late, put(deed.answered(true)));
            } else {
                edit.documents().delete(Deed.key(edit.id(), number));
                dropData(deed);
            }
        }
        for (OpenVisit other : edit.visits().inOrder()) {
            if (!other.ended
                    && other.kind == TaskKind.STEP
                    && edit.stepOf(other).action() instanceof Action.Undo) {
                edit.visits().proceed(other);
            }
        }
    }

    Deed.Data dataOf(Deed deed) {
        return Json.read(
                deed.data() != null ? deed.data() : edit.documents().get(Deed.dataKey(edit.id(), deed.number())),
                Deed.Data.class);
    }

    void dropData(Deed deed) {
        if (deed.data() == null) {
            edit.documents().delete(Deed.dataKey(edit.id(), deed.number()));
        }
    }

    /** A loop's undo is for each of its items. */
    private boolean hasOwnUndo(OpenVisit open) {
        if (!edit.flow().canUndo()) {
            return false;
        }
        Step step = edit.stepOf(open);
        return step.undo() != null && (open.visit.frame != null || !(step.action() instanceof Action.Nest));
    }

    private Input.Attempted attemptsOf(OpenVisit open) {
        if (open.attempted != null) {
            return open.attempted;
        }
        Visit visit = open.visit;
        if (visit.frame != null || open.stored == null) {
            return new Input.Attempted(
                    open.path(), visit.frame != null && (open.stored != null || visit.frame.paths > 0), false);
        }
        if (open.kind.isLeasedForAttempts()) {
            // A claim raises no revision but this row's token.
            edit.unit().guard(Guard.Task.of(open.stored));
        }
        boolean mayHaveActed = visit.mayHaveActed
                || (visit.failures > 0 && !visit.onlyRolledBack)
                || (edit.stepOf(open).action() instanceof Waiting wait
                        && wait.mayHaveActed(new StepContext(edit, open)));
        Input.Attempted known = new Input.Attempted(open.path(), mayHaveActed, open.isOut);
        edit.history().addFirst(known);
        return known;
    }

    private long record(OpenVisit open, boolean inDoubt, boolean isOut) {
        // The order of the numbers is then that of the commits.
        edit.relyOnWholeInstance();
        Visit visit = open.visit;
        List<Deed.Variables> scopes = Within.levels(visit.sees()).reversed().stream()
                .filter(Within::hasVariables)
                .map(this::snapshotOf)
                .toList();
        String input = visit.frame == null
                ? VisitParts.inputOf(edit.facts(), open)
                : Json.write(Unparsed.values(edit.locals().of(Objects.requireNonNull(visit.sees()))));
        Deed deed = new Deed(
                nextNumber(),
                visit.step,
                edit.version(),
                open.path(),
                visit.sees(),
                visit.frame != null,
                inDoubt,
                isOut,
                "");
        recorded++;
        put(with(deed, new Deed.Data(input, inDoubt || isOut ? null : open.outcome, scopes)));
        if (!isOut) {
            announce(open, deed);
        }
        return deed.number();
    }

    /** All the items of a loop have the same of an outer scope, which is therefore kept once. */
    private Deed.Variables snapshotOf(Within level) {
        String values = Json.write(new TreeMap<>(edit.locals().of(level)));
        if (values.length() <= MOST_DATA_CHARS / 2) {
            return new Deed.Variables(level.id(), level.keepsResults(), values, null);
        }
        String digest = Names.digest(values);
        edit.documents().put(Deed.variablesKey(edit.id(), digest), values);
        return new Deed.Variables(level.id(), level.keepsResults(), null, digest);
    }

    Map<String, String> valuesOf(Deed.Variables scope) {
        return Locals.parse(
                scope.apart() == null
                        ? scope.values()
                        : edit.documents().get(Deed.variablesKey(edit.id(), scope.apart())));
    }

    private Deed with(Deed deed, Deed.Data data) {
        String json = Json.write(data);
        if (json.length() <= MOST_DATA_CHARS && deed.data() != null) {
            return deed.withData(json);
        }
        edit.documents().put(Deed.dataKey(edit.id(), deed.number()), json);
        return deed.withData(null);
    }

    private Deed put(Deed deed) {
        edit.documents().put(Deed.key(edit.id(), deed.number()), Json.write(deed));
        return deed;
    }

    private void announce(OpenVisit open, Deed deed) {
        edit.history().add(new StepEntry.Undoable(open.visit.step, deed.idempotencyKey(edit.id()), deed.inDoubt()));
    }
}
