package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Question;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.TaskList;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** People's tasks: whom they ask and by when, and their entries in the lists. */
public final class Questions {
    private static final int MOST_CANDIDATES = 100;

    private Questions() {}

    /** Works out what the visit's step asks, if that is a person's. Time already waited counts. */
    public static void ask(InstanceEdit edit, Visit visit, Action action) throws ExpressionException {
        if (!(action instanceof Action.Asking asking
                && action instanceof Waiting wait
                && wait.kind() == TaskKind.PERSON)) {
            return;
        }
        Question question = asking.question();
        if (!question.isGuarded()
                && question.due() == null
                && visit.asked == null
                && !edit.facts().mayStore(StoreFormat.V0_2)) {
            return;
        }
        Timekeeping timekeeping = edit.definition().timekeeping();
        Scope scope = edit.locals().scope(visit.sees(), visit.enteredAt, timekeeping.zone());
        Value candidates = question.candidates();
        Value wording = question.wording();
        Value due = question.due();
        visit.asked = new Asked(
                question.isGuarded(),
                candidates == null ? null : groups(candidates, scope),
                candidates != null && !candidates.isLiteral(),
                wording == null ? null : Rejections.brief(Evaluate.text(wording, scope)),
                due == null ? null : dueAt(due, scope, timekeeping, visit.enteredAt));
    }

    /** Asks again for a visit that has been moved, if what it was worked out from has changed. */
    public static void migrate(InstanceEdit edit, Visit visit, FlowDefinition from, String formerStep)
            throws ExpressionException {
        FlowDefinition to = edit.definition();
        Action action = to.step(visit.step).action();
        if (action instanceof Action.Asking asking
                && !sourceOf(asking, to)
                        .equals(sourceOf((Action.Asking) from.step(formerStep).action(), from))) {
            ask(edit, visit, action);
        }
    }

    /** Writes the difference between the visit's entries as stored and as decided, and what that adds to the lists' lengths. */
    static void list(InstanceEdit edit, OpenVisit open) {
        Asked before = open.storedAsked;
        Asked after = open.ended ? null : open.visit.asked;
        if (before == null && after == null) {
            return;
        }
        Map<DocumentKey, TaskList.Share> old = entries(
                edit,
                open,
                before,
                open.stored == null ? null : open.stored.content().assignee());
        Map<DocumentKey, TaskList.Share> current = entries(edit, open, after, open.assignee);
        Map<String, Long> added = new TreeMap<>();
        old.forEach((key, share) -> {
            added.merge(share.text(), -1L, Long::sum);
            if (!current.containsKey(key)) {
                edit.unit().delete(key);
            }
        });
        current.forEach((key, share) -> {
            added.merge(share.text(), 1L, Long::sum);
            if (!old.containsKey(key)) {
                edit.unit().put(new Document(key, 1, null, ""));
            }
        });
        added.values().removeIf(count -> count == 0);
        if (!added.isEmpty()) {
            edit.unit()
                    .put(new Document(
                            Shelf.COUNTER_DELTAS.key(TaskList.LENGTHS + "/" + edit.newId()),
                            1,
                            null,
                            Json.write(added)));
        }
    }

    private static Map<DocumentKey, TaskList.Share> entries(
            InstanceEdit edit, OpenVisit open, @Nullable Asked asked, @Nullable String assignee) {
        Map<DocumentKey, TaskList.Share> entries = new LinkedHashMap<>();
        if (asked != null) {
            Position place = TaskList.placeOf(open.id, open.visit.enteredAt, asked);
            TaskList.sharesOf(edit.flow().key(), asked, assignee)
                    .forEach(share -> entries.put(share.list().entry(share.flow(), place), share));
        }
        return entries;
    }

    private static List<String> groups(Value candidates, Scope scope) throws ExpressionException {
        List<String> groups = Evaluate.keys(candidates, scope);
        if (groups.size() > MOST_CANDIDATES) {
            throw new ExpressionException(
                    candidates, "a task may have at most " + MOST_CANDIDATES + " groups as candidates");
        }
        return groups.stream().sorted().toList();
    }

    private static long dueAt(Value due, Scope scope, Timekeeping timekeeping, long from) throws ExpressionException {
        return due.evaluate(scope) instanceof String text && Question.isMoment(text)
                ? Times.dueMillis(Evaluate.instant(due, scope))
                : timekeeping.due(due, timekeeping.span(due, scope), from, scope.limits());
    }

    private static List<Object> sourceOf(Action.Asking action, FlowDefinition flow) {
        Question question = action.question();
        return List.of(
                question.isGuarded(),
                Attempting.textsOf(question.candidates(), question.wording(), question.due()),
                question.due() == null ? "" : flow.zone() + flow.timekeeping().calendarText());
    }
}
