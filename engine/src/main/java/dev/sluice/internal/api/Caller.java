package dev.sluice.internal.api;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.Request;
import dev.sluice.internal.runtime.Room;
import dev.sluice.internal.store.QueryRepository;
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
record Caller(Node node, @Nullable String author, Room.@Nullable Hold hold) {
    Caller(Node node, @Nullable String author) {
        this(node, author, null);
    }

    /** Reads something that may be large, and again if it has had to wait for room. */
    <T> T answer(Supplier<T> read, ToLongFunction<T> bytesOf) {
        return holding(room -> room.fit(Objects.requireNonNullElse(author, ""), read, bytesOf));
    }

    <T> T holding(Function<Room.Hold, T> work) {
        if (hold != null) {
            return work.apply(hold);
        }
        try (Room.Hold brief = node.rooms.answers.hold()) {
            return work.apply(brief);
        }
    }

    <T> T decide(Function<Facts, Decision<T>> decision) {
        return node.decider.decide(Request.by(author), decision);
    }

    QueryRepository store() {
        return node.store;
    }

    Bounds bounds() {
        return new Bounds(node.settings.limits);
    }

    /** Keeps an id that nothing can have from reaching the store. */
    static String existing(String id, Function<String, SluiceException> notFound) {
        if (id.length() > 2_000 || !Bounds.isStorable(id)) {
            throw notFound.apply(id);
        }
        return id;
    }

    /** Checks a lease, a wait or a time to live. */
    long millis(String what, Duration duration, long least) {
        if (duration.compareTo(Duration.ofMillis(least)) < 0
                || duration.compareTo(Duration.ofMillis(bounds().latestDue() - node.now())) > 0) {
            throw Rejections.badRequest("The " + what + " must be at least " + least
                    + " ms and end by the limit DUE_YEAR, but is " + duration);
        }
        return duration.toMillis();
    }
}
