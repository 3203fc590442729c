package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.operation.TaskDecisions;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.Threads;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets the outcomes of a loop's items share a decision. All end on the loop's one row, so each alone would wait for the commit
 * before it, and then read and write the instance again. Whoever has the turn takes all that wait, and never waits for more.
 */
final class LoopOutcomes {
    /** With fewer attempts of an instance under way, sharing gains little and would cost the inline steps that follow. */
    private static final int FEWEST_UNDER_WAY = 4;

    private static final int MOST_TOGETHER = 64;

    private static final class Waiting {
        final TaskDecisions.Ended ended;

        /** Written and read in the instance's turn. Empty if it is to be settled alone. */
        @Nullable
        Supplier<Optional<Boolean>> answer;

        Waiting(TaskDecisions.Ended ended) {
            this.ended = ended;
        }
    }

    private final Decider decider;
    private final Lanes turns;
    private final Map<String, Integer> underWay = new ConcurrentHashMap<>();
    private final Map<String, List<Waiting>> waiting = new ConcurrentHashMap<>();

    LoopOutcomes(Decider decider, Threads threads) {
        this.decider = decider;
        this.turns = new Lanes(threads::newLock);
    }

    void begin(Assignment attempt) {
        if (isOfItem(attempt)) {
            underWay.merge(attempt.instanceId(), 1, Integer::sum);
        }
    }

    void end(Assignment attempt) {
        if (isOfItem(attempt)) {
            underWay.computeIfPresent(attempt.instanceId(), (id, count) -> count == 1 ? null : count - 1);
        }
    }

    /** As {@link TaskDecisions#settle}, for a small outcome. Empty if it is to be settled alone. */
    Optional<Boolean> settle(Assignment attempt, TaskRow task, Outcome outcome) {
        String id = attempt.instanceId();
        if (!isOfItem(attempt) || underWay.getOrDefault(id, 0) < FEWEST_UNDER_WAY) {
            return Optional.empty();
        }
        Waiting own = new Waiting(new TaskDecisions.Ended(task, attempt.route(), outcome));
        waiting.merge(
                id,
                List.of(own),
                (earlier, more) ->
                        Stream.concat(earlier.stream(), more.stream()).toList());
        return turns.inside(id, () -> {
            while (own.answer == null) {
                settleNext(id);
            }
            return own.answer.get();
        });
    }

    private void settleNext(String id) {
        List<Waiting> taken = new ArrayList<>();
        waiting.computeIfPresent(id, (same, all) -> {
            taken.addAll(all.subList(0, Math.min(all.size(), MOST_TOGETHER)));
            return taken.size() == all.size() ? null : all.subList(taken.size(), all.size());
        });
        taken.forEach(each -> each.answer = Optional::empty);
        List<TaskDecisions.Ended> ended = taken.stream().map(each -> each.ended).toList();
        try {
            // An inline handler may hang, and all the others would wait for it.
            Set<String> recorded = decider.decide(
                    Request.ofEngine().inlineOnlyIf(false), facts -> TaskDecisions.settleAll(facts, id, ended));
            taken.forEach(each -> each.answer =
                    () -> Optional.of(recorded.contains(each.ended.task().id())));
        } catch (StoreException e) {
            taken.forEach(each -> each.answer = () -> {
                throw e;
            });
        } catch (RuntimeException e) {
            // Alone, the one that is the cause meets it again, and the others do not.
        }
    }

    private static boolean isOfItem(Assignment attempt) {
        return attempt.route().within() != null
                && Within.levels(attempt.route().within()).stream().anyMatch(level -> level.since() == Within.HOLDER);
    }
}
