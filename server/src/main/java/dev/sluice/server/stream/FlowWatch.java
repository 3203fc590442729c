package dev.sluice.server.stream;

import dev.sluice.DraftEdit;
import dev.sluice.Flow;
import dev.sluice.FlowMetrics;
import dev.sluice.Flows;
import dev.sluice.SluiceException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Looks at one flow for all its streams on this node, so that the load on the store does not grow with them. */
final class FlowWatch {
    static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
    static final int EDITS_PER_READ = 100;
    private static final int LOOKS_PER_COUNT = 4;

    /** The flow and its counts are null until it has been published. */
    record Look(
            long draftRevision,
            List<String> editors,
            @Nullable Flow flow,
            @Nullable FlowMetrics counts) {}

    private final Flows flows;
    private final String key;
    private final Lock lock = new ReentrantLock();
    private @Nullable Look last;
    private long lookedAtNanos;
    private long looks;

    FlowWatch(Flows flows, String key) {
        this.flows = flows;
        this.key = key;
    }

    Look look(long knownRevision) {
        lock.lock();
        try {
            if (last == null || System.nanoTime() - lookedAtNanos >= BETWEEN_LOOKS.toNanos()) {
                lookedAtNanos = System.nanoTime();
                last = lookAgain(last == null ? new Look(knownRevision, List.of(), null, null) : last);
            }
            return last;
        } finally {
            lock.unlock();
        }
    }

    private Look lookAgain(Look before) {
        List<DraftEdit> edits = flows.drafts().history(key, before.draftRevision(), EDITS_PER_READ);
        Flow flow = published();
        boolean count = looks++ % LOOKS_PER_COUNT == 0 || before.counts() == null;
        return new Look(
                edits.isEmpty() ? before.draftRevision() : edits.getLast().revision(),
                flows.drafts().editors(key),
                flow,
                flow != null && count ? flows.metrics(key) : before.counts());
    }

    private @Nullable Flow published() {
        try {
            return flows.get(key);
        } catch (SluiceException e) {
            if (e.code() == SluiceException.Code.NOT_FOUND) {
                return null;
            }
            throw e;
        }
    }
}
