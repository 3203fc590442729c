package dev.sluice.internal.runtime.commit;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.runtime.support.Slots;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a decision is made with, besides the store. */
public final class Request {
    @Nullable
    Rights rights;

    @Nullable
    Consumer<Facts> known;

    /** As {@code known}, but for every round. */
    @Nullable
    Consumer<Facts> assumed;

    /** The flow whose state the decision is sure to ask for. */
    @Nullable
    String flow;

    Slots.@Nullable Turn turn;

    @Nullable
    Function<UnitOfWork, CommitResult> committer;

    UnaryOperator<Admission> admission = UnaryOperator.identity();
    boolean trustsAnswer;
    boolean runsInline = true;
    boolean isCallers;

    private Request() {}

    public static Request by(@Nullable String author) {
        return with(Rights.trusted(author));
    }

    public static Request with(Rights rights) {
        Request request = new Request();
        request.rights = rights;
        request.isCallers = true;
        return request;
    }

    public static Request ofEngine() {
        return new Request();
    }

    /** Begins with a task and its instance as they were just read or written, which spares the hot path any read. */
    public static Request about(TaskRow task, @Nullable InstanceRow instance) {
        return new Request().knowing(task, instance);
    }

    public Request knowing(TaskRow task, @Nullable InstanceRow instance) {
        flow = task.flow();
        return knowing(facts -> {
            if (task.isWhole()) {
                facts.learn(new Read.Task(task.id()), Optional.of(task));
            }
            if (instance != null && instance.isWhole()) {
                facts.learn(new Read.LiveInstance(instance.id()), Optional.of(instance));
            }
        });
    }

    /** Begins with facts that were read earlier. They are dropped if anything goes wrong. */
    public Request knowing(Consumer<Facts> facts) {
        known = known == null ? facts : known.andThen(facts);
        return this;
    }

    /** The engine does it for someone who is not waiting. */
    public Request signedBy(@Nullable String name) {
        rights = Rights.trusted(name);
        return this;
    }

    /** It is part of a claimed task, whose place on this node a task that it creates may inherit. */
    public Request during(Slots.Turn current) {
        turn = current;
        return this;
    }

    /** An answer that writes nothing may rest on cached facts. */
    public Request trustingAnswer() {
        trustsAnswer = true;
        return this;
    }

    /** See {@link Facts#runNothingInline}. */
    public Request inlineOnlyIf(boolean allowed) {
        runsInline = allowed;
        return this;
    }

    /** Has the decision's own unit committed in that way. Whatever must come first still joins a group. */
    public Request committedBy(Function<UnitOfWork, CommitResult> own) {
        committer = own;
        return this;
    }

    /** Gives another the first pick of the tasks that it creates, ahead of this node. */
    public Request admittedBy(UnaryOperator<Admission> first) {
        admission = first;
        return this;
    }
}
