package dev.sluice.spring;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import dev.sluice.internal.store.memory.Staged;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** For the in-memory store of a test, which follows whatever transaction the application has, on any database. */
final class MemoryBridge implements TransactionBridge {
    private final ObjectProvider<PlatformTransactionManager> managers;

    MemoryBridge(ApplicationContext context) {
        managers = context.getBeanProvider(PlatformTransactionManager.class);
    }

    @Override
    public Optional<AutoCloseable> current() {
        return Optional.of(TransactionSynchronizationManager.getSynchronizations().stream()
                .filter(Follower.class::isInstance)
                .map(Follower.class::cast)
                .findAny()
                .orElseGet(() -> {
                    Follower follower = new Follower(new Staged(), new IdentityHashMap<>());
                    TransactionSynchronizationManager.registerSynchronization(follower);
                    return follower;
                })
                .staged());
    }

    /** The handler has a transaction of its own, which is committed just before its step. */
    @Override
    public @Nullable Object inStep(TaskContext task, Handler handler) throws Exception {
        PlatformTransactionManager manager = managers.getObject();
        TransactionStatus status = manager.getTransaction(null);
        Object result;
        try {
            result = handler.handle(task);
        } catch (Exception | Error e) {
            manager.rollback(status);
            throw e;
        }
        if (task.isCancelled()) {
            manager.rollback(status);
            throw new IllegalStateException(
                    "The step had gone on without this attempt, so its transaction was rolled back");
        }
        manager.commit(status);
        return result;
    }

    private record Follower(Staged staged, IdentityHashMap<Object, Integer> savepoints)
            implements TransactionSynchronization {
        @Override
        public void savepoint(Object savepoint) {
            savepoints.put(savepoint, staged.savepoint());
        }

        /** One that it has not heard of is older than its first request. */
        @Override
        public void savepointRollback(Object savepoint) {
            staged.rollBackTo(savepoints.getOrDefault(savepoint, 0));
        }

        @Override
        public void afterCommit() {
            staged.commitAll();
        }

        /** First, so that other listeners find the requests stored. */
        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }
}
