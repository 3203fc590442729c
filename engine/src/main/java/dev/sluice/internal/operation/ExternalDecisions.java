package dev.sluice.internal.operation;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.Completion;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.throttle.Permit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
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
        if (find(facts, taskId).isEmpty()
                && completionOf(facts, taskId)
                        .filter(done -> done.digest().equals(digest(facts, done.asked() != null, token, variables)))
                        .isPresent()) {
            return new Decision.Answer<>(false);
        }
        return answer(facts, taskId, token, givenAt, (edit, open) -> {
            Optional.ofNullable(((Action.Asking) edit.stepOf(open).action())
                            .question()
                            .form())
                    .ifPresent(form -> form.check(variables));
            Asked asked = Asked.of(open.visit);
            Completion done = new Completion(
                    digest(facts, asked.guarded(), token, variables),
                    edit.flow().key(),
                    asked.guarded() ? facts.author() : null,
                    asked.guarded() ? asked.onlyOfWhom() : null);
            Attempts.succeed(edit, open, new Outcome.Success(variables, VariableDelta.NONE));
            edit.unit()
                    .put(new Document(
                            Names.completionReceipt(taskId),
                            1,
                            edit.now() + RECEIPT_MILLIS,
                            asked.guarded() || facts.mayStore(StoreFormat.V0_2) ? Json.write(done) : done.digest()));
        });
    }

    /** A person's completion has no token, so it is known again by what it said and, if that matters, by who said it. */
    private static String digest(Facts facts, boolean isGuarded, @Nullable String token, String variables) {
        return Names.digest(
                Json.write(isGuarded ? facts.author() : token), token == null || isGuarded ? variables : "");
    }

    /** The receipt, if the caller could see the task. */
    private static Optional<Completion> completionOf(Facts facts, String taskId) {
        return facts.get(new Read.One(Names.completionReceipt(taskId)))
                .map(Completion::of)
                .filter(done -> facts.rights()
                        .knowsOf(done.flow(), Objects.requireNonNullElse(done.asked(), Asked.OPEN), done.by()));
    }

    public static Decision<Boolean> fail(Facts facts, String taskId, @Nullable String token, Outcome outcome) {
        return answer(facts, taskId, token, facts.now(), (edit, open) -> {
            edit.incidents().resolve(open);
            Attempts.settle(edit, open, outcome);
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
            ClaimDecisions.requireRightToAnswer(facts.rights(), edit.flow().key(), open);
            edit.history().signed(facts.author(), () -> record.accept(edit, open));
            return edit.commit(true);
        });
    }

    /** To a caller that may not know of it, there is no such task. */
    static Decision<Boolean> onTask(
            Facts facts, String taskId, BiFunction<InstanceEdit, OpenVisit, Decision<Boolean>> decide) {
        TaskRow task = find(facts, taskId).orElseThrow(() -> gone(facts, taskId));
        if (!facts.rights().knowsOf(task.flow(), Asked.of(task), task.content().assignee())) {
            throw Rejections.noTask(taskId);
        }
        InstanceRow row = facts.get(new Read.LiveInstance(Objects.requireNonNull(task.instanceId())))
                .orElseThrow(() -> Rejections.noTask(taskId));
        return UpToDate.change(
                facts, row, edit -> decide.apply(edit, edit.visits().take(task)));
    }

    /** Whoever has lost a guarded task to another is told to whom. */
    private static SluiceException gone(Facts facts, String taskId) {
        return completionOf(facts, taskId)
                .map(Completion::by)
                .filter(by -> !facts.rights().isNamed(by))
                .map(by -> new SluiceException(
                        SluiceException.Code.ALREADY_CLAIMED, "The task has been answered by " + Rejections.quote(by)))
                .orElseGet(() -> Rejections.noTask(taskId));
    }
}
