package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request that was made in an application's transaction, as it is stored until it is carried out.
 *
 * @param id the ids of one transaction rise
 * @param flow the one that it is about or, for an event to all flows, the first that cared for it; empty if it is not known
 * @param trace the caller's
 */
public record Deferred(
        String id,
        long madeAt,
        String flow,
        @Nullable String by,
        @Nullable String trace,
        Wish wish,
        @Nullable Failure failure) {

    /** Under it, those that could not be carried out, by id. */
    public static final DocumentKey FAILED = Shelf.REQUESTS.key("failed/");

    /** What was asked for. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Start.class, name = "start"),
        @JsonSubTypes.Type(value = Send.class, name = "send"),
        @JsonSubTypes.Type(value = SendTo.class, name = "sendTo"),
        @JsonSubTypes.Type(value = Complete.class, name = "complete")
    })
    public sealed interface Wish {}

    /** {@code variables} are JSON text. */
    public record Start(
            String instanceId,
            boolean idWasChosen,
            @Nullable String businessKey,
            boolean keyIsUnique,
            Map<String, String> variables)
            implements Wish {}

    /** If it {@code wasWanted} at the call and is no more, it has failed. */
    public record Send(SentEvent event, Sender sender, boolean wasWanted) implements Wish {}

    public record SendTo(String instanceId, SentEvent event) implements Wish {}

    /** {@code variables} is a JSON object's text. */
    public record Complete(
            String instanceId, String taskId, @Nullable String token, String variables) implements Wish {}

    public record Failure(long time, String message) {}

    /**
     * Says that a request about some subject is pending. Each has an id of its own, so no transaction waits for another.
     *
     * @param claim a start's flow, or a completion's digest
     */
    public record Mention(
            String transaction, String request, @Nullable String claim) {
        public static Mention of(Document document) {
            return Json.read(document.body(), Mention.class);
        }
    }

    public static Deferred of(Document document) {
        return Json.read(document.body(), Deferred.class);
    }

    /** Under it, the pending requests of one transaction, by id. */
    public static DocumentKey pendingOf(String transaction) {
        return Shelf.REQUESTS.key("of/" + transaction + "/");
    }

    public static DocumentKey startsOf(String instanceId) {
        return subject("start", instanceId);
    }

    public static DocumentKey startsWithKey(String flow, String businessKey) {
        return subject("key", flow, businessKey);
    }

    public static DocumentKey completionsOf(String taskId) {
        return subject("task", taskId);
    }

    /** Under it are the mentions of the events that must arrive in order with this one, if any must. */
    public Optional<DocumentKey> line() {
        return switch (wish) {
            case SendTo to -> Optional.of(subject("events", to.instanceId()));
            case Send send -> Optional.ofNullable(send.event().key()).map(key -> subject("keyed", key));
            default -> Optional.empty();
        };
    }

    /** Where its mentions are. */
    public List<DocumentKey> mentions() {
        Stream<DocumentKey> subjects = switch (wish) {
            case Start start ->
                start.keyIsUnique()
                        ? Stream.of(
                                startsOf(start.instanceId()),
                                startsWithKey(flow, Objects.requireNonNull(start.businessKey())))
                        : Stream.of(startsOf(start.instanceId()));
            case Complete complete -> Stream.of(completionsOf(complete.taskId()));
            default -> line().stream();
        };
        return subjects.map(subject -> Names.within(subject, id)).toList();
    }

    /** What another request about the same subject must agree with to be a repeat of it. */
    public @Nullable String claim() {
        return switch (wish) {
            case Start start -> flow;
            case Complete complete ->
                Names.digest(
                        Json.write(complete.token()),
                        complete.token() == null ? complete.variables() + Json.write(by) : "");
            default -> null;
        };
    }

    /** All that is stored for it while it is pending. */
    public List<Document> documents(String transaction) {
        String mention = Json.write(new Mention(transaction, id, claim()));
        return Stream.concat(
                        Stream.of(new Document(Names.within(pendingOf(transaction), id), 1, null, Json.write(this))),
                        mentions().stream().map(key -> new Document(key, 1, null, mention)))
                .toList();
    }

    public Document failed(long time, String message) {
        Deferred failed = new Deferred(id, madeAt, flow, by, trace, wish, new Failure(time, message));
        return new Document(Names.within(FAILED, id), 1, null, Json.write(failed));
    }

    private static DocumentKey subject(String... parts) {
        return Shelf.REQUESTS.key("about/" + Names.digest(parts) + "/");
    }
}
