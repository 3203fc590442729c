package dev.sluice.internal.api.transaction;

import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.deferred.DeferredDecisions;
import dev.sluice.internal.lookup.Hearers;
import dev.sluice.internal.operation.ExternalDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.runtime.observe.Traces;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Deferred;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call in a caller's transaction: it refuses what can be refused now, and stores the rest for after the commit. */
public final class DeferredCall {
    private final Caller caller;
    private final JoinedTransaction transaction;
    private final TrialRun trial;

    private DeferredCall(Caller caller, JoinedTransaction transaction) {
        this.caller = caller;
        this.transaction = transaction;
        this.trial = new TrialRun(caller, transaction.reads());
    }

    public static void in(Caller caller, AutoCloseable connection, Consumer<DeferredCall> work) {
        try (JoinedTransaction transaction = caller.node().store.join(connection)) {
            DeferredCall call = new DeferredCall(caller, transaction);
            call.trial.of(facts -> {
                facts.requireFormat(StoreFormat.V0_2, "A request in the application's transaction");
                return true;
            });
            work.accept(call);
        }
    }

    /** Pending requests are looked for first: one that is carried out meanwhile is then found by the trial run. */
    public void start(StartRequest start, boolean isByHand) {
        if (isByHand) {
            trial.of(facts -> {
                StartDecisions.requireFormToFit(facts, start);
                return true;
            });
        }
        String flow = start.flow();
        Optional<String> user = start.idWasChosen() ? rivalClaim(Deferred.startsOf(start.id())) : Optional.empty();
        if (user.isPresent()) {
            if (!user.get().equals(flow)) {
                throw Rejections.idInUse(start.id(), user.get(), caller.rights().reach());
            }
            return;
        }
        String key = start.businessKey();
        boolean isUnique = key != null
                && trial.of(facts ->
                        facts.definition(flow, facts.flow(flow).version()).uniqueBusinessKey());
        boolean isKeyClaimed = key != null
                && isUnique
                && rivalClaim(Deferred.startsWithKey(flow, key)).isPresent();
        Deferred request =
                request(flow, new Deferred.Start(start.id(), start.idWasChosen(), key, isUnique, start.variables()));
        if (hasEffect(request)) {
            if (isKeyClaimed) {
                throw Rejections.businessKeyTaken(flow, String.valueOf(key));
            }
            store(request);
        }
    }

    public void send(SentEvent event) {
        List<String> flows =
                Hearers.of(transaction.reads(), event.type(), caller.rights().asSender());
        for (String flow : flows) {
            if (trial.of(facts -> DeferredDecisions.refuses(facts, flow, event))) {
                throw new SluiceException(
                        SluiceException.Code.FLOW_STOPPED, "The event was refused by the stopped flow " + flow);
            }
        }
        if (!flows.isEmpty()) {
            boolean isWanted = !event.broadcast()
                    && !transaction.readsClash()
                    && flows.stream().anyMatch(flow -> trial.of(facts -> DeferredDecisions.wants(facts, flow, event)));
            // Its receipts keep a second try from delivering it again.
            store(request(
                    flows.getFirst(),
                    new Deferred.Send(event.asRepeatable(), caller.rights().asSender(), isWanted)));
        }
    }

    public void sendTo(String instanceId, SentEvent event) {
        Deferred.SendTo wish = new Deferred.SendTo(instanceId, event);
        Optional<InstanceRow> instance = trial.of(facts -> InstanceDecisions.find(facts, instanceId));
        if (instance.isEmpty()
                && transaction.readsClash()
                && transaction.name() != null
                && !caller.rights().reach().isConfined()) {
            // This transaction may be starting it, and looking that up would have callers abort each other.
            store(request("", wish));
            return;
        }
        Optional<String> startedIn =
                instance.isEmpty() ? claim(Deferred.startsOf(instanceId)).filter(caller::reaches) : Optional.empty();
        if (startedIn.isPresent()) {
            store(request(startedIn.get(), wish));
            return;
        }
        // If it was not found, its start may just have been carried out.
        InstanceRow row = instance.orElseGet(() -> trial.of(facts ->
                InstanceDecisions.find(facts, instanceId).orElseThrow(() -> Rejections.noInstance(instanceId))));
        if (!caller.reaches(row.flow())) {
            throw Rejections.noInstance(instanceId);
        }
        Deferred request = request(row.flow(), wish);
        // Going through a live instance's visits would read the table in which other callers put their chores.
        if ((transaction.readsClash() && row.endedAt() == null) || hasEffect(request)) {
            store(request);
        }
    }

    public void complete(String taskId, @Nullable String token, String variables) {
        Optional<String> pending = rivalClaim(Deferred.completionsOf(taskId));
        if (trial.of(facts -> ExternalDecisions.complete(facts, taskId, token, variables)) instanceof Decision.Answer) {
            return;
        }
        TaskRow task = trial.of(facts -> facts.get(new Read.Task(taskId)).orElseThrow(() -> Rejections.noTask(taskId)));
        Deferred request = request(
                task.flow(),
                new Deferred.Complete(Objects.requireNonNull(task.instanceId()), taskId, token, variables));
        if (pending.isEmpty()) {
            store(request);
        } else if (!pending.get().equals(request.claim())) {
            throw Rejections.noTask(taskId);
        }
    }

    private boolean hasEffect(Deferred request) {
        return !(trial.of(facts -> DeferredDecisions.effectOf(facts, request, false)) instanceof Decision.Answer);
    }

    /** Where looking would have callers abort each other, a rival is found only after the commit. */
    private Optional<String> rivalClaim(DocumentKey subject) {
        return transaction.readsClash() ? Optional.empty() : claim(subject);
    }

    private Optional<String> claim(DocumentKey subject) {
        return transaction.scan(subject, 1).stream()
                .findFirst()
                .map(Deferred.Mention::of)
                .map(Deferred.Mention::claim);
    }

    private Deferred request(String flow, Deferred.Wish wish) {
        return new Deferred(
                caller.node().ids.next(), caller.node().now(), flow, caller.author(), Traces.current(), wish, null);
    }

    /** A transaction is named after its first request, which also makes its chore. */
    private void store(Deferred request) {
        String name = Objects.requireNonNullElse(transaction.name(), request.id());
        List<TaskRow> chore = name.equals(request.id())
                ? List.of(new Chore.CarryOut(name)
                        .row(TaskTable.EXECUTABLE.taskId(name), request.flow(), request.madeAt(), request.madeAt()))
                : List.of();
        transaction.insert(name, chore, request.documents(name));
        caller.node().dueWork.soon();
    }
}
