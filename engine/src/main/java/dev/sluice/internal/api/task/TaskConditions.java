package dev.sluice.internal.api.task;

import dev.sluice.ExternalTask;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.task.TaskRow;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a search asks of tasks. A store tests its {@code filter}, and this the rest. */
final class TaskConditions {
    private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}+");

    final TaskFilter filter = new TaskFilter();
    final List<String> words = new ArrayList<>();
    boolean onlyAnswerable;

    /** Whether it asks something of the tasks' instances, which only a store can look up. */
    boolean concernInstances() {
        return filter.instanceId != null || filter.businessKey != null || !filter.variables.isEmpty();
    }

    /** Whether it asks only what the lists are by. */
    boolean areOfLists() {
        return filter.step == null && filter.created.equals(TimeRange.ANY) && words.isEmpty();
    }

    /** It is tested for every task that is read, so a task that has changed since a list or a store gave it is left out. */
    boolean holdFor(TaskRow task, Rights caller) {
        Asked asked = Asked.of(task);
        String assignee = task.content().assignee();
        return task.isOpenToAnswers()
                && caller.sees(task.flow(), asked, assignee)
                && (!onlyAnswerable || caller.isAsked(task.flow(), asked, assignee))
                && filter.matches(task);
    }

    boolean areIn(ExternalTask task) {
        if (words.isEmpty()) {
            return true;
        }
        StringBuilder text = new StringBuilder();
        Stream.of(
                        Objects.requireNonNullElse(task.name(), task.step()),
                        task.description(),
                        task.businessKey(),
                        task.input())
                .forEach(part -> append(text, part));
        return words.stream().allMatch(folded(text.toString())::contains);
    }

    /** Without case and accents, as people search. */
    static String folded(String text) {
        return ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    private static void append(StringBuilder text, @Nullable Object value) {
        switch (value) {
            case Map<?, ?> fields -> fields.values().forEach(field -> append(text, field));
            case List<?> items -> items.forEach(item -> append(text, item));
            case null -> {}
            default -> text.append(value).append(' ');
        }
    }
}
