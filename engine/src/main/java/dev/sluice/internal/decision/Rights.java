package dev.sluice.internal.decision;

import dev.sluice.Actor;
import dev.sluice.Grant;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.Sender;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking, and what it may see and do.
 *
 * @param groups null unless its identity has been checked; it then counts as a candidate for every task
 * @param reach the flows that exist for it
 * @param duties the flows in which it has each
 */
public record Rights(@Nullable String name, @Nullable Set<String> groups, Reach reach, Map<Duty, Reach> duties) {
    /** What a caller may do with tasks. */
    public enum Duty {
        /** It sees the tasks that are not guarded. */
        SEE_OPEN,
        ANSWER_OPEN,
        /** It is a candidate where a guarded step names none. */
        ANSWER_GUARDED,
        /** It sees and reassigns every guarded task. */
        OVERSEE
    }

    private static final Map<Duty, Reach> EVERY_DUTY =
            Stream.of(Duty.values()).collect(Collectors.toUnmodifiableMap(duty -> duty, duty -> Reach.ALL));

    /** The engine's own, or those of an application that only says in whose name it acts. */
    public static Rights trusted(@Nullable String name) {
        return new Rights(name, null, Reach.ALL, EVERY_DUTY);
    }

    public static Rights of(Actor actor) {
        Map<Duty, Reach> duties = new EnumMap<>(EVERY_DUTY);
        duties.put(Duty.OVERSEE, actor.isOperator() ? Reach.ALL : Reach.NONE);
        return new Rights(actor.name(), Set.copyOf(actor.groups()), Reach.checked(actor.flows()), duties);
    }

    public Rights named(String newName) {
        return new Rights(newName, groups, reach, duties);
    }

    public boolean has(Duty duty, String flow) {
        return reach.covers(flow) && duties.getOrDefault(duty, Reach.NONE).covers(flow);
    }

    public boolean hasEverywhere(Duty duty) {
        return !reach.isConfined() && !duties.getOrDefault(duty, Reach.NONE).isConfined();
    }

    public boolean isCandidate(String flow, Asked task) {
        List<String> candidates = task.candidates();
        return groups == null
                || (candidates == null
                        ? has(Duty.ANSWER_GUARDED, flow)
                        : candidates.stream().anyMatch(groups::contains));
    }

    public boolean isNamed(@Nullable String assignee) {
        return name != null && name.equals(assignee);
    }

    /** Whether it may learn that the task exists, and who has it. */
    public boolean knowsOf(String flow, Asked task, @Nullable String assignee) {
        return task.guarded()
                ? reach.covers(flow) && (isNamed(assignee) || isCandidate(flow, task) || has(Duty.OVERSEE, flow))
                : has(Duty.SEE_OPEN, flow);
    }

    public boolean sees(String flow, Asked task, @Nullable String assignee) {
        return knowsOf(flow, task, assignee)
                && (!task.guarded() || assignee == null || isNamed(assignee) || has(Duty.OVERSEE, flow));
    }

    /** Whether a person's task belongs in its inbox. */
    public boolean isAsked(String flow, Asked task, @Nullable String assignee) {
        return has(task.guarded() ? Duty.ANSWER_GUARDED : Duty.ANSWER_OPEN, flow)
                && (assignee == null ? !task.guarded() || isCandidate(flow, task) : isNamed(assignee));
    }

    public Sender asSender() {
        return new Sender(Grant.Kind.SENDER, Objects.requireNonNullElse(name, Sender.NAMELESS), reach.patterns());
    }

    /** For what concerns all flows. {@code what} begins a sentence. */
    public void requireUnconfined(String what) {
        if (reach.isConfined()) {
            throw Rejections.forbidden(what + " concerns all flows, and this caller is confined to " + reach);
        }
    }
}
