package dev.sluice.internal.rollout;

import dev.sluice.BlockedInstance;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.GivenEvents;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Timers;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes one instance through the rollouts that it has missed, in order. The preview and the rollout both run this. */
public final class CatchUp {
    /**
     * What it did.
     *
     * @param affected the instance was on an earlier version than some rollout's
     * @param dueNow the part of {@code earlier} that is due
     * @param blocked why it could not move, or why a timer keeps its time
     */
    public record Effect(
            boolean affected,
            int later,
            int earlier,
            int dueNow,
            @Nullable String blocked) {}

    private final InstanceEdit edit;
    private boolean affected;
    private @Nullable String blocked;
    private int later;
    private int earlier;
    private int dueNow;

    public CatchUp(InstanceEdit edit) {
        this.edit = edit;
    }

    /**
     * What a rollout would do to the instance, given facts in which it has been published. The kept events that it would
     * take are added to {@code given}, and those already there are passed over.
     */
    public static Effect preview(Facts facts, InstanceRow row, GivenEvents given) {
        if (row.head().status() == InstanceStatus.CANCELLING) {
            return new Effect(false, 0, 0, 0, null);
        }
        InstanceEdit edit = new InstanceEdit(facts, row);
        edit.inbox().passOver(given);
        Effect effect = new CatchUp(edit).run();
        // No sooner, as a run that lacks a fact is begun again.
        edit.inbox().addTakenTo(given);
        return effect;
    }

    public Effect run() {
        Map<String, List<TimerState>> timersBefore = new HashMap<>();
        edit.visits().all().forEach(open -> timersBefore.put(open.id, List.copyOf(open.visit.timers)));
        passRollouts();
        List<OpenVisit> visits = edit.visits().all();
        if (edit.version() != edit.before().head().version()) {
            for (OpenVisit open : visits) {
                if (!open.ended && !open.visit.subscriptions.equals(open.storedSubscriptions)) {
                    edit.inbox().takeKept(open);
                }
            }
            edit.walk().reconsider();
        }
        // A kept event or a condition may just have ended a wait, and then its timers will never fire.
        visits.stream()
                .filter(open -> !open.ended)
                .forEach(open -> recordMoves(open.visit, timersBefore.getOrDefault(open.id, List.of())));
        recordProgress();
        return new Effect(affected, later, earlier, dueNow, blocked);
    }

    /** Only re-times and migrates, without what may then be ready to go on. */
    public void passRollouts() {
        List<FlowState.RolloutOrder> orders = edit.flow().rollouts();
        while (edit.rollout() < orders.size()) {
            FlowState.RolloutOrder order = edit.passRollout();
            if (order.version() > edit.version()) {
                apply(order);
            }
        }
    }

    private void apply(FlowState.RolloutOrder order) {
        affected = true;
        if (order.migrate()) {
            blocked = new Migration(edit, order.version()).attempt().orElse(null);
        }
        edit.cameIn(new Input.RolledOut(order.version(), edit.version() == order.version()));
        if (edit.version() != order.version()) {
            edit.visits().all().forEach(open -> open.visit.timers.replaceAll(timer -> retimed(open.visit, timer)));
        }
    }

    private TimerState retimed(Visit visit, TimerState timer) {
        try {
            return Timers.retimed(edit, visit, timer);
        } catch (ExpressionException e) {
            if (blocked == null) {
                blocked = Rejections.brief("A timer of step " + visit.step + " keeps its time, as " + e.getMessage());
            }
            return timer;
        }
    }

    private void recordMoves(Visit visit, List<TimerState> before) {
        for (TimerState timer : visit.timers) {
            TimerState old = before.stream()
                    .filter(candidate -> candidate.catchId().equals(timer.catchId()))
                    .findFirst()
                    .orElse(null);
            if (timer.spent() || (old != null && old.dueAt() == timer.dueAt())) {
                continue;
            }
            boolean isDue = timer.dueAt() <= edit.now();
            if (old != null) {
                edit.history()
                        .add(new StepEntry.TimerRetimed(
                                visit.step, timer.catchOrNull(), Times.text(old.dueAt()), Times.text(timer.dueAt())));
            }
            // A new timer that fires at once has moved earlier from never, and whoever publishes must be told.
            if (old == null ? isDue : timer.dueAt() < old.dueAt()) {
                earlier++;
                dueNow += isDue ? 1 : 0;
            } else if (old != null) {
                later++;
            }
        }
    }

    private void recordProgress() {
        if (affected) {
            edit.unit().count(Counters.rolledOut(edit.rollout()), 1);
        }
        if (blocked != null) {
            DocumentKey key = Names.within(Names.blocked(edit.flow().key(), edit.rollout()), Names.digest(edit.id()));
            edit.unit()
                    .count(Counters.blocked(edit.rollout()), 1)
                    .put(new Document(
                            key, 1, null, Json.write(new BlockedInstance(edit.id(), edit.version(), blocked))));
        }
    }
}
