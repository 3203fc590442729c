package dev.sluice.internal.state.throttle;

import dev.sluice.internal.flow.ThrottleName;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The document that counts one attempt under a throttle. It is apart from the task's row, as an attempt may outlive that.
 * The lease's token names the throttle, so whoever has the lease can find the permit, whatever has become of the step.
 */
public final class Permit {
    private static final char MARK = '~';
    private static final long REVISION = 1;

    private Permit() {}

    public static String tokenUnder(String throttle, String token) {
        return token + MARK + throttle;
    }

    public static Optional<String> throttleOf(@Nullable String token) {
        int mark = token == null ? -1 : token.indexOf(MARK);
        return token == null || mark < 0
                ? Optional.empty()
                : Optional.of(token.substring(mark + 1)).filter(ThrottleName::isValid);
    }

    /** Empty if the lease is under no throttle. */
    public static Optional<DocumentKey> keyOf(String taskId, @Nullable String token) {
        return throttleOf(token)
                .map(throttle -> Names.within(allOf(throttle), Names.digest(taskId, String.valueOf(token))));
    }

    public static DocumentKey allOf(String throttle) {
        return Shelf.THROTTLE_PERMITS.key(throttle + "/");
    }

    public static Document of(Lease lease, long until) {
        return new Document(keyOf(lease.taskId(), lease.token()).orElseThrow(), REVISION, until, lease.taskId());
    }

    public static String taskOf(Document permit) {
        return permit.body();
    }

    /** It does not bring back one that has been given back. */
    public static UnitOfWork renewal(Lease lease, long now, long until) {
        Document permit = of(lease, until);
        return UnitOfWork.builder(ThrottleState.NO_FLOW, now)
                .guard(new Guard.DocumentRevision(permit.key(), REVISION))
                .put(permit)
                .build();
    }
}
