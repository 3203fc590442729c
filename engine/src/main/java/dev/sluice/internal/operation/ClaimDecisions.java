package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.store.task.TaskKind;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Who has a person's task. Each decision gives whether it changed anything. */
public final class ClaimDecisions {
    private ClaimDecisions() {}

    public static Decision<Boolean> claim(Facts facts, String taskId, String assignee) {
        return assign(facts, taskId, assignee, (flow, open) -> {
            Rights caller = facts.rights();
            if (Asked.of(open.visit).guarded() && !caller.isNamed(assignee) && !caller.has(Rights.Duty.OVERSEE, flow)) {
                throw Rejections.forbidden("Only an operator can claim a guarded task for someone else");
            }
            if (open.assignee != null && !open.assignee.equals(assignee)) {
                throw Rejections.claimedBy(open.assignee);
            }
        });
    }

    /** If {@code from} is given, it is taken only from that assignee. */
    public static Decision<Boolean> unclaim(Facts facts, String taskId, @Nullable String from) {
        return assign(facts, taskId, null, (flow, open) -> {
            if (open.assignee == null) {
                return;
            }
            if (!facts.rights().sees(flow, Asked.of(open.visit), open.assignee)) {
                throw Rejections.claimedBy(open.assignee);
            }
            if (from != null && !from.equals(open.assignee)) {
                throw Rejections.stale("The task has gone to " + Rejections.quote(open.assignee) + " meanwhile");
            }
        });
    }

    public static Decision<Boolean> reassign(Facts facts, String taskId, String assignee) {
        return assign(facts, taskId, assignee, (flow, open) -> {
            if (!facts.rights().has(Rights.Duty.OVERSEE, flow)) {
                throw Rejections.forbidden("Only an operator can reassign a task");
            }
        });
    }

    static void requireRightToAnswer(Rights caller, String flow, OpenVisit open) {
        Asked asked = Asked.of(open.visit);
        if (!asked.guarded()) {
            requireRightToOpenTasks(caller, flow);
        } else if (!caller.isAsked(flow, asked, open.assignee)) {
            throw open.assignee != null
                    ? Rejections.claimedBy(open.assignee)
                    : Rejections.forbidden("Only a candidate can answer this task. An operator can claim it first");
        }
    }

    private static void requireRightToOpenTasks(Rights caller, String flow) {
        if (!caller.has(Rights.Duty.ANSWER_OPEN, flow)) {
            throw Rejections.forbidden("A task without a form or candidates needs the role worker");
        }
    }

    private static Decision<Boolean> assign(
            Facts facts, String taskId, @Nullable String assignee, BiConsumer<String, OpenVisit> check) {
        return ExternalDecisions.onTask(facts, taskId, (edit, open) -> {
            if (open.kind != TaskKind.PERSON) {
                throw Rejections.badRequest("Task " + taskId + " is for workers on the topic " + open.visit.channel
                        + ": it is fetched, not claimed");
            }
            if (!Asked.of(open.visit).guarded()) {
                requireRightToOpenTasks(facts.rights(), edit.flow().key());
            }
            check.accept(edit.flow().key(), open);
            if (Objects.equals(assignee, open.assignee)) {
                return new Decision.Answer<>(false);
            }
            if (open.assignee != null) {
                edit.history().add(new StepEntry.TaskUnclaimed(open.visit.step, open.assignee), facts.author());
            }
            if (assignee != null) {
                edit.history().add(new StepEntry.TaskClaimed(open.visit.step, assignee), facts.author());
            }
            open.assignee = assignee;
            return edit.commit(true);
        });
    }
}
