package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.KeyList;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.StoredBroadcast;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The broadcasts that an instance's waits are owed. Sending one raises the flow's generation, so each wait begins either
 * before it or knowing of it, whatever the clock says. One that knows notes its number, as does one that has had it.
 */
public final class Broadcasts {
    /** The next broadcast for one wait of a stored visit. */
    private record Debt(TaskRow task, Visit visit, String catchId, String type, long number) {}

    private Broadcasts() {}

    /** Keeps those that are under way from a wait that begins now. One that only gets other keys keeps its place. */
    static void beginListening(InstanceEdit edit, Visit visit, String catchId, String type) {
        if (edit.flow().broadcasts().isEmpty()
                || visit.subscriptions.stream()
                        .anyMatch(old ->
                                old.catchId().equals(catchId) && old.type().equals(type))) {
            return;
        }
        // A wait that a migration adds counts from the publish, however late the rollout comes to it.
        Map<String, Long> underWay = edit.rollout() == edit.before().head().rollout()
                ? edit.flow().broadcastsUnderWay()
                : edit.flow().rollouts().get(edit.rollout() - 1).broadcasts();
        note(visit, catchId, underWay.get(type));
    }

    /** Whether a wait of the instance has yet to get one of that type, up to that number. */
    public static boolean areOwed(Facts facts, InstanceRow row, String type, long upTo) {
        return debts(facts, row).anyMatch(debt -> debt.type().equals(type) && debt.number() <= upTo);
    }

    /** Gives the unit that hands the oldest broadcast to the waits that are owed it, if there is one. */
    public static Optional<UnitOfWork> deliverOldest(InstanceEdit edit) {
        if (edit.flow().broadcastsUnderWay().isEmpty()) {
            return Optional.empty();
        }
        Map<DocumentKey, List<Debt>> byBroadcast = debts(edit.facts(), edit.before())
                .collect(Collectors.groupingBy(
                        debt -> Names.broadcast(edit.flow().key(), debt.type(), debt.number()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return byBroadcast.entrySet().stream()
                .map(owed -> Map.entry(
                        StoredBroadcast.of(
                                edit.facts().get(new Read.One(owed.getKey())).orElseThrow()),
                        owed.getValue()))
                .min(Comparator.comparingLong(owed -> owed.getKey().generation()))
                .map(oldest -> {
                    edit.history().leaveUnsigned();
                    // No path goes on, and perhaps ends the others, before all have had it.
                    if (deliver(edit, oldest.getKey().event(), oldest.getValue())) {
                        edit.walk().run();
                    }
                    return edit.build();
                });
    }

    /** Gives whether it has come to all of them. */
    private static boolean deliver(InstanceEdit edit, SentEvent event, List<Debt> debts) {
        // A scope comes after the waits inside it, and what ends a visit after what leaves it open.
        List<Debt> inOrder = debts.stream()
                .sorted(Comparator.<Debt>comparingInt(debt -> -Visits.depthOf(debt.visit()))
                        .thenComparing(debt -> endsVisit(edit, debt))
                        .thenComparing(debt -> debt.task().id()))
                .toList();
        for (Debt debt : inOrder) {
            if (!edit.walk().hasRoomForData()) {
                return false;
            }
            edit.walk().built(debt.task().bytes());
            OpenVisit open = edit.visits().take(debt.task());
            if (open.ended
                    || open.visit.subscriptions.stream()
                            .noneMatch(wait -> wait.catchId().equals(debt.catchId()))) {
                continue;
            }
            note(open.visit, debt.catchId(), debt.number());
            Subscription wait = open.visit.subscriptions.stream()
                    .filter(subscription -> subscription.catchId().equals(debt.catchId()))
                    .findFirst()
                    .orElseThrow();
            if (!Subscriptions.deliver(edit, open, wait, event)) {
                // The instance keeps its copy for when the incident is retried.
                edit.inbox().keep(event);
                return false;
            }
        }
        return true;
    }

    private static boolean endsVisit(InstanceEdit edit, Debt debt) {
        return edit.definition()
                .step(debt.visit().step)
                .findCatch(debt.catchId())
                .map(Catch::interrupt)
                .orElse(true);
    }

    /** It relies on no guard but the generation, as a wait that begins under that is owed nothing. */
    private static Stream<Debt> debts(Facts facts, InstanceRow row) {
        FlowState flow = facts.flow(row.flow());
        return facts.get(new Read.TasksOf(row.id())).stream()
                .filter(VisitRows::standsForVisit)
                .flatMap(task -> debtsOf(flow, task));
    }

    private static Stream<Debt> debtsOf(FlowState flow, TaskRow task) {
        Visit visit = Visit.of(task);
        return Stream.concat(Stream.ofNullable(visit.keys).map(KeyList::first), visit.subscriptions.stream())
                .map(wait -> {
                    long heard = visit.heard == null ? 0 : visit.heard.getOrDefault(wait.catchId(), 0L);
                    long next = Math.max(heard, flow.broadcastsOf(wait.type()).swept()) + 1;
                    return new Debt(task, visit, wait.catchId(), wait.type(), next);
                })
                .filter(debt -> debt.number() <= flow.broadcastsOf(debt.type()).sent())
                .distinct();
    }

    private static void note(Visit visit, String catchId, @Nullable Long number) {
        SortedMap<String, Long> heard = visit.heard == null ? new TreeMap<>() : visit.heard;
        heard.compute(catchId, (same, earlier) -> number);
        visit.heard = heard.isEmpty() ? null : heard;
    }
}
