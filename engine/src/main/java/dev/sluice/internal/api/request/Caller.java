package dev.sluice.internal.api.request;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.store.query.QueryRepository;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A node, and who is asking it.
 *
 * @param hold covers what it is answered until that is sent on; null if the answer is the caller's own concern
 */
public record Caller(Node node, @Nullable String author, Room.@Nullable Hold hold) {
    public Caller(Node node, @Nullable String author) {
        this(node, author, null);
    }

    /** Reads something that may be large, and again if it has had to wait for room. */
    public <T> T answer(Supplier<T> read, ToLongFunction<T> bytesOf) {
        return holding(room -> room.fit(Objects.requireNonNullElse(author, ""), read, bytesOf));
    }

    public <T> T holding(Function<Room.Hold, T> work) {
        if (hold != null) {
            return work.apply(hold);
        }
        try (Room.Hold brief = node.rooms.answers.hold()) {
            return work.apply(brief);
        }
    }

    public <T> T decide(Function<Facts, Decision<T>> decision) {
        return node.decider.decide(Request.by(author), decision);
    }

    /** For a call about one instance, which a transaction that has just committed may have asked for. */
    public <T> T onceStarted(String instanceId, Supplier<T> call) {
        existing(instanceId, Rejections::noInstance);
        try {
            return call.get();
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND) {
                throw e;
            }
        }
        node.requests.startIfPending(instanceId);
        return call.get();
    }

    public QueryRepository store() {
        return node.store;
    }

    public Bounds bounds() {
        return new Bounds(node.settings.limits);
    }

    /** Keeps an id that nothing can have from reaching the store. */
    public static String existing(String id, Function<String, SluiceException> notFound) {
        if (id.length() > 2_000 || !Bounds.isStorable(id)) {
            throw notFound.apply(id);
        }
        return id;
    }

    /** Checks a lease, a wait or a time to live. */
    public long millis(String what, Duration duration, long least) {
        if (duration.compareTo(Duration.ofMillis(least)) < 0
                || duration.compareTo(Duration.ofMillis(bounds().latestDue() - node.now())) > 0) {
            throw Rejections.badRequest("The " + what + " must be at least " + least
                    + " ms and end by the limit DUE_YEAR, but is " + duration);
        }
        return duration.toMillis();
    }
}
