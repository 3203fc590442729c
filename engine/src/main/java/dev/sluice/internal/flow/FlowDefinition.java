package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.form.Form;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid flow.
 *
 * @param steps in the file's order, those of scopes included
 * @param implied what follows from those
 * @param triggers in id order
 * @param index the variables, or paths into them, that searches can go by
 * @param content the flow as JSON text, without its layout
 * @param layout its layout as JSON text, if it has one
 * @param checksum of the content, ignoring formatting and field order
 * @param form for starting an instance by hand
 * @param reach that of whoever published it, which bounds what it calls and emits to
 */
public record FlowDefinition(
        String key,
        @Nullable String name,
        Timekeeping timekeeping,
        boolean uniqueBusinessKey,
        List<String> index,
        @Nullable Value priority,
        List<Trigger> triggers,
        String start,
        Map<String, Step> steps,
        Implied implied,
        String content,
        @Nullable String layout,
        String checksum,
        @Nullable Form form,
        Reach reach) {

    /**
     * What is worked out once for a flow.
     *
     * @param outermost {@link Step#FLOW}, which has the flow's own catches
     * @param cancellation {@link Step#CANCEL}
     */
    public record Implied(
            Step outermost, Step cancellation, boolean hasUndo, boolean hasConditions, boolean hasFreeJoins) {
        public static Implied of(Collection<Step> steps, Step outermost, Step cancellation) {
            return new Implied(
                    outermost,
                    cancellation,
                    steps.stream().anyMatch(step -> step.undo() != null),
                    outermost.hasCondition() || steps.stream().anyMatch(Step::hasCondition),
                    steps.stream().anyMatch(step -> step.action() instanceof Action.FreeJoin));
        }
    }

    public FlowDefinition publishedWithin(Reach publishers) {
        return new FlowDefinition(
                key,
                name,
                timekeeping,
                uniqueBusinessKey,
                index,
                priority,
                triggers,
                start,
                steps,
                implied,
                content,
                layout,
                checksum,
                form,
                publishers);
    }

    public @Nullable Step find(String id) {
        Step step = steps.get(id);
        return step != null
                ? step
                : id.equals(Step.FLOW) ? implied.outermost : id.equals(Step.CANCEL) ? implied.cancellation : null;
    }

    public ZoneId zone() {
        return timekeeping.zone();
    }

    /** Every step at which an instance can begin. */
    public Stream<String> starts() {
        return Stream.concat(
                Stream.of(start), triggers.stream().flatMap(trigger -> Stream.ofNullable(trigger.start())));
    }

    public Step step(String id) {
        return Objects.requireNonNull(find(id), () -> "Flow " + key + " has no step " + id);
    }

    public boolean hasOwnCatches() {
        return !implied.outermost.catches().isEmpty();
    }

    /** The flow as the outermost scope, and then its steps. */
    public Stream<Step> stepsAndSelf() {
        return Stream.concat(Stream.of(implied.outermost), steps.values().stream());
    }

    /** Innermost first. */
    public Stream<Step> scopesAround(Step step) {
        return Stream.iterate(step, Objects::nonNull, inner -> inner.scope() == null ? null : step(inner.scope()))
                .skip(1);
    }

    public boolean isOrIsInside(Step step, String otherId) {
        return step.id().equals(otherId)
                || scopesAround(step).anyMatch(scope -> scope.id().equals(otherId));
    }

    /** Its JSON Pointer. */
    public String pathOf(Step step) {
        return step.id().equals(Step.FLOW)
                ? ""
                : (step.scope() == null ? "" : pathOf(step(step.scope()))) + "/steps/" + step.id();
    }

    /** The step that stands for one of an earlier version: by the same id, or else by {@code formerly}. */
    public Optional<Step> successorOf(String earlierId) {
        return Optional.ofNullable(find(earlierId))
                .or(() -> steps.values().stream()
                        .filter(step -> step.formerly().contains(earlierId))
                        .findFirst());
    }
}
