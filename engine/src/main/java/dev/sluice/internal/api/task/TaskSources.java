package dev.sluice.internal.api.task;

import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.decision.Rights.Duty;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.state.TaskList;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where one search finds its tasks. People's tasks are in lists. Those of workers, and people's from before the store's
 * upgrade, are found by the store, as are all if the search is by instance.
 */
final class TaskSources {
    private final Caller caller;
    private final Rights rights;
    private final TaskConditions wanted;
    private final Map<TaskList.Share, Long> lists;
    private final List<TaskFilter> filters;

    TaskSources(Caller caller, TaskConditions wanted) {
        this.caller = caller;
        this.rights = caller.rights();
        this.wanted = wanted;
        this.lists = wanted.concernInstances() || wanted.filter.topic != null ? Map.of() : lists();
        this.filters = wanted.concernInstances() ? List.of(wanted.filter) : unlisted();
    }

    /** The first places past one. A place has the task's row if that has been read with it. */
    NavigableMap<Position, Optional<TaskRow>> after(@Nullable Position place, int most) {
        NavigableMap<Position, Optional<TaskRow>> merged = new TreeMap<>();
        BiConsumer<Position, Optional<TaskRow>> add = (found, row) -> {
            merged.put(found, row);
            if (merged.size() > most) {
                merged.pollLastEntry();
            }
        };
        Set<DocumentKey> scanned = new HashSet<>();
        for (TaskList.Share share : lists.keySet()) {
            DocumentKey entries = share.list().entriesOf(share.flow());
            if (scanned.add(entries)) {
                caller.store()
                        .skimDocuments(
                                entries.shelf(),
                                entries.id(),
                                place == null
                                        ? null
                                        : share.list()
                                                .entry(share.flow(), place)
                                                .id(),
                                most,
                                Skim.MANY)
                        .forEach(entry -> add.accept(TaskList.placeOf(entry), Optional.empty()));
            }
        }
        for (TaskFilter filter : filters) {
            caller.store()
                    .skimTasks(filter, place, most, Skim.of(most))
                    .forEach(task -> add.accept(new Position(task.createdAt(), task.id()), Optional.of(task)));
        }
        return merged;
    }

    /** Empty if the tasks would have to be read for it. */
    Optional<Long> count() {
        boolean isExact = wanted.concernInstances()
                ? rights.hasEverywhere(Duty.OVERSEE) && !wanted.onlyAnswerable && wanted.words.isEmpty()
                : wanted.words.isEmpty() && (lists.isEmpty() || wanted.areOfLists());
        Map<Object, Long> counts = new HashMap<>();
        for (Map.Entry<TaskList.Share, Long> length : lists.entrySet()) {
            TaskList.Share share = length.getKey();
            // The lists of groups that share tasks each have all of them.
            Object tasks =
                    share.sharing().equals(TaskList.Share.ALONE) ? share : List.of(share.flow(), share.sharing());
            isExact &= counts.put(tasks, length.getValue()) == null
                    || !share.sharing().equals(TaskList.Share.UNKNOWN);
        }
        return !isExact
                ? Optional.empty()
                : Optional.of(counts.values().stream()
                                .mapToLong(Long::longValue)
                                .sum()
                        + filters.stream().mapToLong(caller.store()::countTasks).sum());
    }

    /** The lists that have tasks for this search. No task is in two of them, unless both are of groups. */
    private Map<TaskList.Share, Long> lists() {
        Map<TaskList, Predicate<String>> inFlow = new HashMap<>();
        String assignee = wanted.filter.assignee;
        Predicate<String> oversees = flow -> rights.has(Duty.OVERSEE, flow) && !wanted.onlyAnswerable;
        Predicate<String> hasOpen = flow -> rights.has(openDuty(), flow);
        if (assignee == null) {
            Predicate<String> hasAll = oversees.or(flow -> rights.groups() == null);
            inFlow.put(TaskList.UNCLAIMED, hasAll);
            inFlow.put(TaskList.ANYONE, hasAll.negate().and(flow -> rights.has(Duty.ANSWER_GUARDED, flow)));
            Objects.requireNonNullElse(rights.groups(), Set.<String>of())
                    .forEach(group -> inFlow.put(TaskList.ofGroup(group), hasAll.negate()));
            inFlow.put(TaskList.OPEN_UNCLAIMED, hasOpen);
        }
        if (!wanted.filter.unclaimed && assignee != null) {
            inFlow.put(TaskList.ofPerson(assignee, true), oversees.or(flow -> rights.isNamed(assignee)));
            inFlow.put(
                    TaskList.ofPerson(assignee, false),
                    hasOpen.and(flow -> !wanted.onlyAnswerable || rights.isNamed(assignee)));
        } else if (!wanted.filter.unclaimed) {
            inFlow.put(TaskList.CLAIMED, oversees);
            inFlow.put(TaskList.OPEN_CLAIMED, hasOpen.and(flow -> !wanted.onlyAnswerable));
            Optional.ofNullable(rights.name()).ifPresent(me -> {
                inFlow.put(TaskList.ofPerson(me, true), oversees.negate());
                inFlow.put(TaskList.ofPerson(me, false), hasOpen.and(flow -> wanted.onlyAnswerable));
            });
        }
        Map<TaskList.Share, Long> lengths = caller.node().counters.lists().read(inFlow.keySet());
        lengths.keySet()
                .removeIf(share -> !caller.reaches(share.flow())
                        || (wanted.onlyAnswerable && !rights.has(Duty.ANSWER_GUARDED, share.flow()))
                        || (wanted.filter.flow != null && !wanted.filter.flow.equals(share.flow()))
                        || !Objects.requireNonNull(inFlow.get(share.list())).test(share.flow()));
        return lengths;
    }

    /** None of these is guarded. */
    private List<TaskFilter> unlisted() {
        TaskFilter people = wanted.filter.copy();
        people.onlyUnlisted = true;
        if (!rights.hasEverywhere(openDuty())) {
            people.flows = rights.duties().getOrDefault(openDuty(), Reach.NONE).equals(Reach.NONE)
                    ? List.of()
                    : caller.flowsWhere(flow -> rights.has(openDuty(), flow));
            if (people.flows.isEmpty()) {
                return List.of();
            }
        }
        List<TaskFilter> parts = new ArrayList<>();
        if (people.kind == null) {
            TaskFilter workers = people.copy();
            workers.kind = TaskKind.WORKER;
            parts.add(workers);
        }
        people.kind = TaskKind.PERSON;
        if (!wanted.onlyAnswerable) {
            parts.add(people);
            return parts;
        }
        if (rights.name() != null && (people.assignee == null || rights.isNamed(people.assignee))) {
            TaskFilter own = people.copy();
            own.assignee = rights.name();
            parts.add(own);
        }
        people.unclaimed = true;
        parts.add(people);
        return parts;
    }

    private Duty openDuty() {
        return wanted.onlyAnswerable ? Duty.ANSWER_OPEN : Duty.SEE_OPEN;
    }
}
