package dev.sluice.internal.operation;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.throttle.Permit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The answers of workers and people. Each gives whether it changed anything. */
public final class ExternalDecisions {
    private static final long RECEIPT_MILLIS = Duration.ofDays(1).toMillis();

    private ExternalDecisions() {}

    /** {@code variables} is a JSON object's text. */
    public static Decision<Boolean> complete(Facts facts, String taskId, @Nullable String token, String variables) {
        return complete(facts, taskId, token, variables, facts.now());
    }

    /** A lease counts if it had not run out when the answer was given, and has not been taken back since. */
    public static Decision<Boolean> complete(
            Facts facts, String taskId, @Nullable String token, String variables, long givenAt) {
        DocumentKey receipt = Names.completionReceipt(taskId);
        // A person's completion has no token, so it is known again by what it said.
        String completion = Names.digest(Json.write(token), token == null ? variables : "");
        if (find(facts, taskId).isEmpty()
                && facts.get(new Read.One(receipt))
                        .filter(found -> found.body().equals(completion))
                        .isPresent()) {
            return new Decision.Answer<>(false);
        }
        return answer(facts, taskId, token, givenAt, (edit, open) -> {
            Attempts.succeed(edit, open, new Outcome.Success(variables, VariableDelta.NONE));
            edit.unit().put(new Document(receipt, 1, edit.now() + RECEIPT_MILLIS, completion));
        });
    }

    public static Decision<Boolean> fail(Facts facts, String taskId, @Nullable String token, Outcome outcome) {
        return answer(facts, taskId, token, facts.now(), (edit, open) -> {
            edit.incidents().resolve(open);
            Attempts.settle(edit, open, outcome);
        });
    }

    /** Assigns a person's task or, with null, frees it; if {@code from} is given, only of that assignee. */
    public static Decision<Boolean> assign(
            Facts facts, String taskId, @Nullable String from, @Nullable String assignee) {
        return onTask(facts, taskId, (edit, open) -> {
            if (open.kind != TaskKind.PERSON) {
                throw Rejections.badRequest("Task " + taskId + " is for workers on the topic " + open.visit.channel
                        + ": it is fetched, not claimed");
            }
            if (Objects.equals(assignee, open.assignee)) {
                return new Decision.Answer<>(false);
            }
            if (from != null && !from.equals(open.assignee)) {
                throw Rejections.stale(
                        "The task has gone to " + Rejections.quote(String.valueOf(open.assignee)) + " meanwhile");
            }
            if (assignee != null && open.assignee != null) {
                throw new SluiceException(
                        SluiceException.Code.ALREADY_CLAIMED,
                        "The task is already claimed by " + Rejections.quote(open.assignee));
            }
            edit.history()
                    .add(
                            assignee == null
                                    ? new StepEntry.TaskUnclaimed(open.visit.step, open.assignee)
                                    : new StepEntry.TaskClaimed(open.visit.step, assignee),
                            facts.author());
            open.assignee = assignee;
            return edit.commit(true);
        });
    }

    private static Optional<TaskRow> find(Facts facts, String taskId) {
        return facts.get(new Read.Task(taskId)).filter(TaskRow::isOpenToAnswers);
    }

    public static void requireLease(TaskRow task, @Nullable String token, long now) {
        if (token == null || !token.equals(task.state().token()) || task.state().dueAt() <= now) {
            throw Rejections.leaseLost(task.id());
        }
    }

    private static Decision<Boolean> answer(
            Facts facts,
            String taskId,
            @Nullable String token,
            long givenAt,
            BiConsumer<InstanceEdit, OpenVisit> record) {
        return onTask(facts, taskId, (edit, open) -> {
            if (open.kind == TaskKind.WORKER) {
                requireLease(Objects.requireNonNull(open.stored), token, givenAt);
                Permit.keyOf(taskId, token).ifPresent(edit.unit()::delete);
            }
            edit.history().signed(facts.author(), () -> record.accept(edit, open));
            return edit.commit(true);
        });
    }

    private static Decision<Boolean> onTask(
            Facts facts, String taskId, BiFunction<InstanceEdit, OpenVisit, Decision<Boolean>> decide) {
        TaskRow task = find(facts, taskId).orElseThrow(() -> Rejections.noTask(taskId));
        InstanceRow row = facts.get(new Read.LiveInstance(Objects.requireNonNull(task.instanceId())))
                .orElseThrow(() -> Rejections.noTask(taskId));
        return UpToDate.change(
                facts, row, edit -> decide.apply(edit, edit.visits().take(task)));
    }
}
