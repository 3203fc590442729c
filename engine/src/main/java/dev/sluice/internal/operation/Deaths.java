package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.Optional;

/** Counts the nodes that a task has outlived, so that one that ends its node cannot do so for ever. */
public final class Deaths {
    /** At this many, and at each multiple after a retry, an instance's task is set aside. */
    public static final int TOO_MANY = 5;

    /** One death is bad luck, and shared with all else that ran. */
    private static final int SUSPECT = 2;

    private static final long REMEMBERED_MILLIS = Duration.ofDays(1).toMillis();
    private static final long CHORE_PAUSE_MILLIS = Duration.ofMinutes(5).toMillis();

    private Deaths() {}

    /** Counts the task's expired lease, once however often it is asked, and gives the total. */
    public static Decision<Long> count(Facts facts, TaskRow expired) {
        Optional<Document> before = facts.get(new Read.One(keyOf(expired)));
        long deaths = before.map(Document::revision).orElse(Document.ABSENT);
        String token = expired.lease().token();
        if (before.filter(counted -> counted.body().equals(token)).isPresent()) {
            return new Decision.Answer<>(deaths);
        }
        return new Decision.Commit<>(
                UnitOfWork.builder(expired.flow(), facts.now())
                        .putNext(keyOf(expired), deaths, facts.now() + REMEMBERED_MILLIS, token)
                        .build(),
                deaths + 1);
    }

    public static Decision<Boolean> isSuspect(Facts facts, TaskRow task) {
        return new Decision.Answer<>(facts.get(new Read.One(keyOf(task)))
                .filter(deaths -> deaths.revision() >= SUSPECT)
                .isPresent());
    }

    /**
     * How long the task waits before it runs again. Suspects are spread over some seconds, so that the innocent finish
     * apart from the guilty. A chore has no instance to open an incident on, so it is only put off.
     */
    public static long pauseMillis(TaskRow task, long deaths) {
        if (deaths >= TOO_MANY && task.kind() == TaskKind.CHORE) {
            return CHORE_PAUSE_MILLIS;
        }
        return deaths < SUSPECT
                ? 0
                : Math.floorMod(Names.digest(task.id(), Long.toString(deaths)).hashCode(), 3_000);
    }

    private static DocumentKey keyOf(TaskRow task) {
        return Shelf.RECEIPTS.key("deaths/" + task.id());
    }
}
