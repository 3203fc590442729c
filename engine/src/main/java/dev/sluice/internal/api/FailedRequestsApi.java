package dev.sluice.internal.api;

import dev.sluice.FailedRequest;
import dev.sluice.FailedRequest.Kind;
import dev.sluice.FailedRequests;
import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.deferred.DeferredDecisions;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.Deferred;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Sender;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.row.DocumentKey;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@link FailedRequests} on a node. */
final class FailedRequestsApi implements FailedRequests {
    private final Caller caller;

    FailedRequestsApi(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Page<FailedRequest> list(int limit, @Nullable String cursor) {
        return LargePages.documents(
                caller,
                Deferred.FAILED,
                limit,
                cursor,
                stored ->
                        Optional.of(Deferred.of(stored)).filter(this::isInReach).map(FailedRequestsApi::show));
    }

    @Override
    public void retry(String id) {
        if (!caller.node().requests.retry(keyOf(id))) {
            throw notFound(id);
        }
    }

    @Override
    public void discard(String id) {
        DocumentKey key = keyOf(id);
        if (!caller.decide(facts -> DeferredDecisions.discard(facts, key))) {
            throw notFound(id);
        }
    }

    private static FailedRequest show(Deferred request) {
        return switch (request.wish()) {
            case Deferred.Start start ->
                show(request, Kind.START, start.instanceId(), start.businessKey(), Unparsed.values(start.variables()));
            case Deferred.Send(SentEvent event, Sender sender, boolean wasWanted) ->
                show(request, Kind.EVENT, null, event.type(), Unparsed.value(event.data()));
            case Deferred.SendTo(String instanceId, SentEvent event) ->
                show(request, Kind.EVENT, instanceId, event.type(), Unparsed.value(event.data()));
            case Deferred.Complete complete ->
                show(
                        request,
                        Kind.COMPLETION,
                        complete.instanceId(),
                        complete.taskId(),
                        Unparsed.value(complete.variables()));
        };
    }

    private static FailedRequest show(
            Deferred request, Kind kind, @Nullable String instanceId, @Nullable String subject, @Nullable Object data) {
        Deferred.Failure failure = Objects.requireNonNull(request.failure());
        return new FailedRequest(
                request.id(),
                kind,
                instanceId == null || request.flow().isEmpty() ? null : request.flow(),
                instanceId,
                subject,
                data,
                request.by(),
                Instant.ofEpochMilli(request.madeAt()),
                Instant.ofEpochMilli(failure.time()),
                failure.message());
    }

    private boolean isInReach(Deferred request) {
        return request.wish() instanceof Deferred.Send send
                ? caller.rights().reach().includes(send.sender().reach())
                : caller.reaches(request.flow());
    }

    private DocumentKey keyOf(String id) {
        DocumentKey key = Names.within(Deferred.FAILED, Caller.existing(id, FailedRequestsApi::notFound));
        return caller.store()
                .findDocument(key)
                .map(Deferred::of)
                .filter(this::isInReach)
                .map(found -> key)
                .orElseThrow(() -> notFound(id));
    }

    private static SluiceException notFound(String id) {
        return Rejections.notFound("There is no failed request " + Rejections.quote(id));
    }
}
