package dev.sluice.internal.replay;

import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs an instance again with the engine's own steps, commit by commit. It does only what history says came in. */
public final class Replay {
    /** Is told of each recorded entry in turn, once anything that it calls for has been done. */
    public interface Listener {
        Listener NONE = (edit, passed, visit, isNested) -> {};

        /**
         * Takes one entry.
         *
         * @param visit the one that it was handed to
         * @param isNested it is a kept event, taken while the input before it is still being applied
         */
        void passed(InstanceEdit edit, ReplayedInput passed, @Nullable OpenVisit visit, boolean isNested);
    }

    private final Sandbox sandbox;
    private final Listener listener;

    public Replay(Sandbox sandbox, Listener listener) {
        this.sandbox = sandbox;
        this.listener = listener;
    }

    /** Takes what one commit recorded, and gives the commit that doing it again makes. A late outcome after the end makes none. */
    public Optional<Sandbox.Commit> run(long time, List<Entry> recorded) {
        for (Entry entry : recorded) {
            if (entry instanceof Input.RolledOut rollout) {
                sandbox.order(rollout);
            }
        }
        Optional<InstanceEdit> begun = recorded.getFirst() instanceof InstanceEntry.Started started
                ? Optional.of(sandbox.start(time, started, null))
                : sandbox.edit(time);
        return begun.map(edit -> {
            Deque<Entry> left = new ArrayDeque<>(recorded);
            edit.inbox().replaceWith(visit -> {
                while (nextInput(left).orElse(null) instanceof Input.Arrived arrived
                        && arrived.path() == visit.path()
                        && !visit.ended) {
                    applyNext(edit, left, true);
                }
            });
            while (!left.isEmpty()) {
                applyNext(edit, left, false);
            }
            return sandbox.commit(edit);
        });
    }

    private static Optional<Entry> nextInput(Deque<Entry> left) {
        return left.stream().filter(Input.class::isInstance).findFirst();
    }

    private void applyNext(InstanceEdit edit, Deque<Entry> left, boolean isNested) {
        Entry next = left.remove();
        boolean cameIn = ReplayedInput.cameIn(next, edit);
        ReplayedInput input = new ReplayedInput(
                next,
                cameIn
                        ? left.stream()
                                .takeWhile(entry -> !(entry instanceof Input))
                                .toList()
                        : List.of());
        List<OpenVisit> found = new ArrayList<>(1);
        if (cameIn) {
            input.applyTo(edit, (path, isLate) -> {
                found.add(visitOn(edit, path, isLate));
                return found.getLast();
            });
        }
        listener.passed(edit, input, found.isEmpty() ? null : found.getFirst(), isNested);
    }

    /** An undo that is begun again has the path that it had, whose attempt may still be out. */
    private static OpenVisit visitOn(InstanceEdit edit, long path, boolean isLate) {
        List<OpenVisit> found = edit.visits().all().stream()
                .filter(open -> open.path() == path && open.visit.isLate() == isLate)
                .toList();
        if (found.isEmpty() || (found.size() > 1 && !isLate)) {
            throw new IllegalStateException(
                    "The replay of " + edit.id() + " has " + found.size() + " visits on path " + path);
        }
        return found.getFirst();
    }
}
