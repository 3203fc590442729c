package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What was worked out for a person's task as it began. A task that has this is in {@link TaskList}s.
 *
 * @param candidates sorted; null if the step names none
 * @param computed an expression gave the candidates
 * @param description set if an expression gave it
 */
public record Asked(
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean guarded,
        @Nullable List<String> candidates,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean computed,
        @Nullable String description,
        @Nullable Long dueAt) {

    /** What a worker's task amounts to, and a person's that began before the store's upgrade was finished. */
    public static final Asked OPEN = new Asked(false, null, false, null, null);

    public static Asked of(Visit visit) {
        return Objects.requireNonNullElse(visit.asked, OPEN);
    }

    public static Asked of(TaskRow task) {
        return task.isListed() ? of(Visit.of(task)) : OPEN;
    }

    /** Enough to tell who could see the task. */
    public Asked onlyOfWhom() {
        return new Asked(guarded, candidates, false, null, null);
    }
}
