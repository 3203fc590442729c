package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code commitWork} for every store, so that guards mean the same on all of them: lock the guarded rows, check the
 * guards here, write what passed. A store supplies the transaction.
 */
public abstract class TransactionalRepository extends BoundedReads implements EngineRepository {
    /** With the pauses below, about ten seconds of trying. */
    private static final int CONTENTION_ATTEMPTS = 200;

    /** A smaller wave has fewer rows to clash on, so a large one is soon halved. */
    private static final int GROUP_ATTEMPTS = 3;

    private static final int SETTLE_ATTEMPTS = 8;
    private static final long LONGEST_PAUSE_MILLIS = 100;

    private final Map<Integer, Deque<Committer>> idleCommittersByHome = new ConcurrentHashMap<>();

    /** Begins a transaction. No two that are open at once have the same {@code committerId}; ids are reused. */
    protected abstract StoreTransaction begin(String committerId);

    /** Begins a transaction as {@link #begin} does, for a handler to write in first. */
    protected abstract HandlersPart beginForHandler(String committerId, StepTransaction.Terms terms);

    /** For a committer whose mark and counts are to be kept at that one of the {@link #homes}. */
    protected String newCommitterId(int home) {
        return UUID.randomUUID().toString();
    }

    /** Null if the database has none, or gains nothing by it. */
    protected @Nullable ConditionalCommit conditionalCommit() {
        return null;
    }

    /** Waits before try number {@code attempt}: a random time, so that rivals fall out of step. */
    protected void pauseBefore(int attempt) {
        long mostMicros = Math.min(250L << Math.min(attempt, 10), LONGEST_PAUSE_MILLIS * 1_000);
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(mostMicros) * 1_000);
    }

    /** Runs work that takes or changes leases, again if it loses to another transaction. */
    protected final <T> T retryingContention(Supplier<T> work) {
        return retryingContention(CONTENTION_ATTEMPTS, work);
    }

    protected final void retryingContention(Runnable work) {
        retryingContention(CONTENTION_ATTEMPTS, () -> {
            work.run();
            return true;
        });
    }

    private <T> T retryingContention(int attempts, Supplier<T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (StoreException e) {
                if (e.kind() != StoreException.Kind.CONTENTION || attempt == attempts) {
                    throw e;
                }
                pauseBefore(attempt);
            }
        }
    }

    @Override
    public final List<CommitResult> commitWork(List<UnitOfWork> group) {
        return commit(group, CONTENTION_ATTEMPTS);
    }

    @Override
    public final List<CommitResult> commitPromptly(List<UnitOfWork> group) {
        return commit(group, GROUP_ATTEMPTS);
    }

    @Override
    public final StepTransaction beginStep(StepTransaction.Terms terms) {
        // It is taken first, since a snapshot can only write a mark that has not changed since.
        Committer committer = takeCommitter(0);
        try {
            HandlersPart part = retryingContention(() -> beginForHandler(committer.id(), terms));
            return new StepCommit(
                    part,
                    unit -> retryingContention(() -> commitOnce(List.of(unit), committer, null, part::resume))
                            .getFirst(),
                    () -> idleAt(committer.home()).addFirst(committer));
        } catch (RuntimeException e) {
            idleAt(committer.home()).addFirst(committer);
            throw e;
        }
    }

    private Committer takeCommitter(int home) {
        return Objects.requireNonNullElseGet(idleAt(home).pollFirst(), () -> new Committer(newCommitterId(home), home));
    }

    private Deque<Committer> idleAt(int home) {
        return idleCommittersByHome.computeIfAbsent(home, any -> new ConcurrentLinkedDeque<>());
    }

    private List<CommitResult> commit(List<UnitOfWork> group, int attemptsAlone) {
        Committer committer = takeCommitter(group.isEmpty() ? 0 : homes().of(group.getFirst()));
        try {
            CommitResult[] results = new CommitResult[group.size()];
            for (List<Integer> wave : Waves.of(group)) {
                List<CommitResult> ofWave =
                        commitIsolatingFaults(wave.stream().map(group::get).toList(), committer, attemptsAlone);
                for (int i = 0; i < wave.size(); i++) {
                    results[wave.get(i)] = ofWave.get(i);
                }
            }
            return List.of(results);
        } finally {
            idleAt(committer.home()).addFirst(committer);
        }
    }

    /** Halves a wave that the database refuses until the unit at fault stands alone. */
    private List<CommitResult> commitIsolatingFaults(List<UnitOfWork> wave, Committer committer, int attemptsAlone) {
        try {
            return retryingContention(
                    wave.size() == 1 ? attemptsAlone : GROUP_ATTEMPTS,
                    () -> commitOnce(wave, committer, conditionalCommit(), () -> begin(committer.id())));
        } catch (RuntimeException e) {
            boolean concernsAll =
                    e instanceof StoreException failure && failure.kind() != StoreException.Kind.CONTENTION;
            if (concernsAll || wave.size() == 1) {
                return Collections.nCopies(wave.size(), new CommitResult.Failed(e));
            }
            int half = wave.size() / 2;
            List<CommitResult> results =
                    new ArrayList<>(commitIsolatingFaults(wave.subList(0, half), committer, attemptsAlone));
            results.addAll(commitIsolatingFaults(wave.subList(half, wave.size()), committer, attemptsAlone));
            return results;
        }
    }

    private List<CommitResult> commitOnce(
            List<UnitOfWork> wave,
            Committer committer,
            @Nullable ConditionalCommit conditional,
            Supplier<StoreTransaction> begin) {
        List<CommitResult> results = List.of();
        try {
            Optional<Expectation> expected = conditional == null ? Optional.empty() : Expectation.of(wave);
            if (conditional != null && expected.isPresent()) {
                GroupPlan plan = new GroupPlan(wave, expected.get().rows());
                results = plan.results();
                if (plan.admitsAll() && conditional.commitIf(expected.get(), plan.seal(committer))) {
                    return results;
                }
            }
            try (StoreTransaction transaction = begin.get()) {
                GroupPlan plan = new GroupPlan(wave, transaction.lock(GroupPlan.keysOf(wave)));
                results = plan.results();
                if (plan.hasWrites()) {
                    transaction.writeAndCommit(plan.seal(committer));
                }
            }
        } catch (StoreException e) {
            if (e.kind() != StoreException.Kind.OUTCOME_UNKNOWN) {
                throw e;
            }
            if (!wasCommitted(committer, e)) {
                throw new StoreException(StoreException.Kind.CONTENTION, "A commit was lost on its way", e);
            }
            if (wave.stream().anyMatch(UnitOfWork::raisesGeneration)) {
                awaitEarlierGenerationsAfterCommit();
            }
        }
        return results;
    }

    /** The commit is durable by now, so a failure here must not say that nothing was applied. */
    protected final void awaitEarlierGenerationsAfterCommit() {
        try {
            awaitEarlierGenerations();
        } catch (StoreException e) {
            throw new StoreException(
                    StoreException.Kind.OUTCOME_UNKNOWN,
                    "A flow was changed, but earlier work on it may still commit",
                    e);
        }
    }

    /** Settles a commit by looking for its mark. Writing the mark's row waits for, or shuts out, one still under way. */
    private boolean wasCommitted(Committer committer, StoreException unanswered) {
        long inDoubt = committer.number();
        GuardKeys keys = new GuardKeys(Set.of(), Set.of(), Set.of(), Set.of(committer.key()), Set.of());
        for (int attempt = 1; attempt <= SETTLE_ATTEMPTS; attempt++) {
            try (StoreTransaction transaction = begin(committer.id())) {
                Long mark = transaction.lock(keys).documents().get(committer.key());
                boolean isThere = mark != null && mark == inDoubt;
                // A mark that is there is written again, as it may not yet have reached enough replicas to last.
                Changes changes = Changes.empty();
                (mark == null ? changes.newDocuments() : changes.rows().putDocuments())
                        .add(isThere ? committer.mark(inDoubt) : committer.nextMark(0));
                transaction.writeAndCommit(changes);
                return isThere;
            } catch (StoreException e) {
                unanswered.addSuppressed(e);
                pauseBefore(SETTLE_ATTEMPTS + attempt);
            }
        }
        throw unanswered;
    }
}
