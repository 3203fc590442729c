package dev.sluice.internal.api.task;

import dev.sluice.ExternalTask;
import dev.sluice.Page;
import dev.sluice.TaskQuery;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Conditions;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.LargePages.Shown;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link TaskQuery} on a store. */
public final class TaskSearch implements TaskQuery {
    private static final int SIFTED_AT_ONCE = 250;

    private final Caller caller;
    private final TaskConditions wanted = new TaskConditions();
    private final TaskFilter filter = wanted.filter;

    public TaskSearch(Caller caller) {
        this.caller = caller;
    }

    @Override
    public TaskQuery flow(String key) {
        filter.flow = caller.bounds().name("flow's key", key);
        return this;
    }

    @Override
    public TaskQuery instance(String id) {
        filter.instanceId = caller.bounds().name("instance id", id);
        return this;
    }

    @Override
    public TaskQuery atStep(String step) {
        filter.step = caller.bounds().name("step's id", step);
        return this;
    }

    @Override
    public TaskQuery topic(String topic) {
        filter.topic = caller.bounds().name("topic", topic);
        return this;
    }

    @Override
    public TaskQuery assignee(String assignee) {
        filter.assignee = caller.bounds().name("assignee", assignee);
        return this;
    }

    @Override
    public TaskQuery businessKey(String businessKey) {
        filter.businessKey = caller.bounds().name("business key", businessKey);
        return this;
    }

    @Override
    public TaskQuery forPeople() {
        filter.kind = TaskKind.PERSON;
        return this;
    }

    @Override
    public TaskQuery unclaimed() {
        filter.unclaimed = true;
        return forPeople();
    }

    @Override
    public TaskQuery answerable() {
        wanted.onlyAnswerable = true;
        return forPeople();
    }

    @Override
    public TaskQuery containing(String words) {
        if (!words.isBlank()) {
            wanted.words.addAll(List.of(TaskConditions.folded(caller.bounds().name("search", words))
                    .strip()
                    .split("\\s+")));
        }
        return this;
    }

    @Override
    public TaskQuery variable(String name, @Nullable Object value) {
        filter.variables.add(Conditions.variable(caller.bounds(), name, value));
        return this;
    }

    @Override
    public TaskQuery created(@Nullable Instant from, @Nullable Instant before) {
        filter.created = Conditions.range(from, before);
        return this;
    }

    @Override
    public List<ExternalTask> list() {
        return Pages.all(this::page);
    }

    @Override
    public Page<ExternalTask> page(int limit, @Nullable String cursor) {
        TaskSources sources = new TaskSources(caller, wanted);
        return LargePages.read(
                caller,
                limit,
                cursor,
                (after, most) -> matches(sources, after, wanted.areOfLists() ? most : Math.max(most, SIFTED_AT_ONCE)),
                shown -> shown);
    }

    @Override
    public long count() {
        TaskSources sources = new TaskSources(caller, wanted);
        return sources.count().orElseGet(() -> {
            long count = 0;
            Position after = null;
            do {
                Slice<Shown<ExternalTask>> slice = matches(sources, after, SIFTED_AT_ONCE);
                count += slice.rows().size();
                after = slice.next();
            } while (after != null);
            return count;
        });
    }

    private Slice<Shown<ExternalTask>> matches(TaskSources sources, @Nullable Position after, int most) {
        NavigableMap<Position, Optional<TaskRow>> places = sources.after(after, most);
        Map<String, TaskRow> rows = rowsAt(places);
        TaskViews views = new TaskViews(caller.node());
        views.prepareFor(List.copyOf(rows.values()));
        List<Shown<ExternalTask>> found = new ArrayList<>();
        long bytes = 0;
        for (Position place : places.keySet()) {
            Optional<TaskViews.Sized> match = Optional.ofNullable(rows.remove(place.id()))
                    .flatMap(row ->
                            row.isWhole() ? Optional.of(row) : caller.store().findTask(row.id()))
                    .filter(row -> wanted.holdFor(row, caller.rights()) && mayTellOfVariables(row))
                    .map(views::show)
                    .filter(shown -> wanted.areIn(shown.task()));
            match.ifPresent(shown -> found.add(new Shown<>(place, shown.task(), shown.bytes())));
            bytes += match.map(TaskViews.Sized::bytes).orElse(0L);
            if (bytes >= Batch.MOST_BYTES) {
                return new Slice<>(found, place);
            }
        }
        return new Slice<>(found, places.size() == most ? places.lastKey() : null);
    }

    private Map<String, TaskRow> rowsAt(Map<Position, Optional<TaskRow>> places) {
        List<String> unread = places.entrySet().stream()
                .filter(place -> place.getValue().isEmpty())
                .map(place -> place.getKey().id())
                .toList();
        return Stream.concat(
                        places.values().stream().flatMap(Optional::stream),
                        unread.isEmpty()
                                ? Stream.empty()
                                : caller.store().skimTasks(unread, Skim.of(unread.size())).stream())
                .collect(Collectors.toMap(TaskRow::id, row -> row, (one, again) -> one, LinkedHashMap::new));
    }

    /** Whoever may see only its own tasks could otherwise guess at the variables behind them. */
    private boolean mayTellOfVariables(TaskRow task) {
        return filter.variables.isEmpty() || caller.rights().has(Rights.Duty.SEE_OPEN, task.flow());
    }
}
