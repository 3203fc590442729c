package dev.sluice.internal.api.request;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.QueryRepository;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A node, and who is asking it.
 *
 * @param hold covers what it is answered until that is sent on; null if the answer is the caller's own concern
 */
public record Caller(Node node, Rights rights, Room.@Nullable Hold hold) {
    public Caller(Node node, @Nullable String author) {
        this(node, Rights.trusted(author), null);
    }

    public @Nullable String author() {
        return rights.name();
    }

    public boolean reaches(String flow) {
        return rights.reach().covers(flow);
    }

    /** Gives back the key, unless no flow that the caller can reach could have it. */
    public String flow(String key) {
        return flow(key, Rejections::noFlow);
    }

    public String flow(String key, Function<String, SluiceException> notFound) {
        if (!reaches(existing(key, notFound))) {
            throw notFound.apply(key);
        }
        return key;
    }

    /** The keys of the published flows that pass. */
    public List<String> flowsWhere(Predicate<String> passes) {
        return Scans.flows(store()).map(FlowState::key).filter(passes).toList();
    }

    /** Reads something that may be large, and again if it has had to wait for room. */
    public <T> T answer(Supplier<T> read, ToLongFunction<T> bytesOf) {
        return holding(room -> room.fit(Objects.requireNonNullElse(author(), ""), read, bytesOf));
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
        return node.decider.decide(Request.with(rights), decision);
    }

    /** For a call about one instance, which must be in reach. A transaction that has just committed may have asked for it. */
    public <T> T onceStarted(String instanceId, Supplier<T> call) {
        existing(instanceId, Rejections::noInstance);
        try {
            requireInReach(instanceId);
            return call.get();
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND) {
                throw e;
            }
        }
        node.requests.startIfPending(instanceId);
        requireInReach(instanceId);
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

    private void requireInReach(String instanceId) {
        if (rights.reach().isConfined()
                && store().findHead(InstanceTable.LIVE, instanceId)
                        .or(() -> store().findHead(InstanceTable.FINISHED, instanceId))
                        .filter(row -> reaches(row.flow()))
                        .isEmpty()) {
            throw Rejections.noInstance(instanceId);
        }
    }
}
