package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** A store's part of a handler's transaction, with the way of committing that all stores share. */
record StepCommit(HandlersPart part, Function<UnitOfWork, CommitResult> committer, Runnable afterClose)
        implements StepTransaction {
    @Override
    public AutoCloseable handle() {
        return part.handle();
    }

    @Override
    public void checkWrites() {
        part.checkWrites();
    }

    @Override
    public CommitResult commit(UnitOfWork unit) {
        try {
            return committer.apply(unit);
        } catch (RuntimeException e) {
            return new CommitResult.Failed(e);
        }
    }

    @Override
    public boolean isClash(Throwable failure) {
        // A chain of causes may be a circle.
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .anyMatch(part::isClash);
    }

    @Override
    public void abort() {
        part.abort();
    }

    @Override
    public void close() {
        part.close();
        afterClose.run();
    }
}
