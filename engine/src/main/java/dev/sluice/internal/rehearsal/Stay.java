package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.state.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One path at one step in one run, from its entry to the end of its wait. */
final class Stay {
    /** What the engine is to do by itself, and from when. {@code catchId} tells timers apart. */
    record Due(Kind kind, String catchId, long at) {
        enum Kind {
            ENTER,
            FIRE,
            JOIN,
            PROCEED
        }

        Due(Kind kind, long at) {
            this(kind, "", at);
        }
    }

    /** By the id that it has in the rehearsed version. */
    final String step;

    final long path;
    final long reachedAt;

    /** A path has come to it. Otherwise it is a join that its fork has opened, or a frame. */
    final boolean isReached;

    /** The stay of the original run that it stands for, which in that run is itself. */
    Stay original = this;

    String visitId = "";

    /** How a path came to it. */
    @Nullable
    Move way;

    /** The catch or event by which it came, if any. */
    @Nullable
    String cameBy;

    /** Any path may bring about what it does, as at a join, so that is not told apart from the step's other stays. */
    boolean isShared;

    /** In a rerun, what brought it about is no part of a recorded commit. */
    boolean isOffRecord;

    boolean hasIncident;
    boolean isLate;

    /** When its present attempt could begin. */
    long readyAt;

    /** As {@link Waiting#request} last gave it. */
    @Nullable
    Object request;

    @Nullable
    Long timeLimitMillis;

    List<Subscription> subscriptions = List.of();
    final List<Due> due = new ArrayList<>();

    /** What a rerun has carried out of that. */
    final List<Due> done = new ArrayList<>();

    @Nullable
    Moment ended;

    Stay(String step, long path, long reachedAt, boolean isReached) {
        this.step = step;
        this.path = path;
        this.reachedAt = reachedAt;
        this.isReached = isReached;
    }

    Optional<Due> due(Due.Kind kind) {
        return due.stream().filter(each -> each.kind() == kind).findFirst();
    }

    /** Whether it is past the point at which it could make such a move, which its counterpart in the other run has made. */
    boolean hasPassed(Move move) {
        return ended != null
                || isLate
                || (move.kind() == Rehearsal.Kind.INCIDENT
                        && move.stay() != null
                        && move.stay().request == null
                        && due(Due.Kind.ENTER).isEmpty());
    }

    OpenVisit visitIn(InstanceEdit edit) {
        if (edit.visits().atHand(visitId) == null) {
            edit.visits().all();
        }
        return Objects.requireNonNull(edit.visits().atHand(visitId));
    }
}
