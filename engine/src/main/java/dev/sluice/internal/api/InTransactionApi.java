package dev.sluice.internal.api;

import dev.sluice.Event;
import dev.sluice.InTransaction;
import dev.sluice.NewInstance;
import dev.sluice.internal.api.instance.InstancesApi;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.transaction.DeferredCall;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.state.SentEvent;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@link InTransaction} on a node. */
final class InTransactionApi implements InTransaction {
    private final Caller caller;
    private final AutoCloseable transaction;

    InTransactionApi(Caller caller, AutoCloseable transaction) {
        this.caller = caller;
        this.transaction = transaction;
    }

    @Override
    public String start(NewInstance wanted) {
        StartRequest request = new InstancesApi(caller).checked(wanted);
        if (!request.origin().equals(StartRequest.Origin.USUAL)) {
            throw Rejections.badRequest(
                    "An instance cannot be started at a step, or since a time, within a transaction");
        }
        DeferredCall.in(caller, transaction, call -> call.start(request, wanted.isByHand()));
        return request.id();
    }

    @Override
    public String send(Event event) {
        SentEvent sent = new EventsApi(caller).checked(event);
        DeferredCall.in(caller, transaction, call -> call.send(sent));
        return sent.id();
    }

    @Override
    public String sendTo(String instanceId, Event event) {
        SentEvent sent = new EventsApi(caller).checkedForOne(event);
        DeferredCall.in(
                caller, transaction, call -> call.sendTo(Caller.existing(instanceId, Rejections::noInstance), sent));
        return sent.id();
    }

    @Override
    public void complete(String taskId, Map<String, ? extends @Nullable Object> variables) {
        completeWith(taskId, null, variables);
    }

    @Override
    public void complete(String taskId, String token, Map<String, ? extends @Nullable Object> variables) {
        completeWith(taskId, token, variables);
    }

    private void completeWith(
            String taskId, @Nullable String token, Map<String, ? extends @Nullable Object> variables) {
        String json = new TasksApi(caller).checked(variables);
        DeferredCall.in(
                caller, transaction, call -> call.complete(Caller.existing(taskId, Rejections::noTask), token, json));
    }
}
