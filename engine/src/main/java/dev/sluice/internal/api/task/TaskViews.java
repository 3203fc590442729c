package dev.sluice.internal.api.task;

import dev.sluice.ExternalTask;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Question;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns rows into {@link ExternalTask}s for one request. */
public final class TaskViews {
    /** A task, and the memory that it takes. */
    public record Sized(ExternalTask task, long bytes) {}

    private static final Question NONE = new Question(null, null, null, null, null, null);

    /** What a task needs of its instance. */
    private record Owner(int version, @Nullable String businessKey) {}

    private final Node node;
    private final Map<@Nullable String, Owner> owners = new HashMap<>();

    public TaskViews(Node node) {
        this.node = node;
    }

    /** Reads the instances of the tasks that are to be shown next, at once. */
    void prepareFor(List<TaskRow> tasks) {
        owners.clear();
        List<String> ids = tasks.stream()
                .map(task -> Objects.requireNonNull(task.instanceId()))
                .distinct()
                .toList();
        node.store
                .skimInstances(InstanceTable.LIVE, ids, Skim.MANY)
                .forEach(row -> owners.put(row.id(), new Owner(row.head().version(), row.businessKey())));
    }

    public Sized show(TaskRow task) {
        if (owners.isEmpty()) {
            prepareFor(List.of(task));
        }
        Visit visit = Visit.of(task);
        Asked asked = Asked.of(visit);
        // Its instance may have ended, or moved to another version, since the task was read.
        Optional<Owner> owner = Optional.ofNullable(owners.get(task.instanceId()));
        Question question = owner.map(found ->
                        node.catalog.definition(task.flow(), found.version).find(visit.step))
                .map(step -> step.action() instanceof Action.Asking asking ? asking.question() : null)
                .orElse(NONE);
        String input = visit.inputApart == null
                ? visit.input
                : node.store
                        .findDocument(Names.visitInput(task.id()))
                        .map(Document::body)
                        .orElse(null);
        String form = question.form() == null ? null : question.form().text();
        String description = asked.description() != null ? asked.description() : question.description();
        ExternalTask shown = new ExternalTask(
                task.id(),
                Objects.requireNonNull(task.instanceId()),
                task.flow(),
                visit.step,
                task.content().topic(),
                task.content().assignee(),
                task.state().owner(),
                Instant.ofEpochMilli(task.createdAt()),
                input == null ? null : Unparsed.value(input),
                question.name(),
                description,
                owner.map(Owner::businessKey).orElse(null),
                asked.dueAt() == null ? null : Instant.ofEpochMilli(asked.dueAt()),
                asked.guarded(),
                Objects.requireNonNullElse(asked.candidates(), List.of()),
                form == null ? null : Unparsed.object(form));
        long texts = Stream.of(input, form, description, question.name())
                .filter(Objects::nonNull)
                .mapToLong(String::length)
                .sum();
        return new Sized(
                shown,
                StoredRow.OVERHEAD_BYTES
                        + texts
                        + shown.candidates().stream().mapToLong(String::length).sum());
    }
}
