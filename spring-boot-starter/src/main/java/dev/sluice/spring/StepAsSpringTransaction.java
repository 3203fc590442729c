package dev.sluice.spring;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import dev.sluice.internal.runtime.handler.TransactionListeners;
import java.util.List;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.InfrastructureProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * Has one of Spring's own transaction managers go through the motions on a step's connection or session. The engine commits
 * it only afterwards, so whatever is to follow the commit waits for that.
 */
final class StepAsSpringTransaction {
    private static final Set<String> LEFT_TO_THE_ENGINE =
            Set.of("commit", "startTransaction", "commitTransaction", "abortTransaction");

    private StepAsSpringTransaction() {}

    /** The step's transaction, deaf to being begun and ended. */
    static <T extends AutoCloseable> T handleOf(TaskContext task, Class<T> type) {
        T lent = task.transaction(type);
        ProxyFactory proxy = new ProxyFactory(type, (MethodInterceptor) call -> {
            String name = call.getMethod().getName();
            return LEFT_TO_THE_ENGINE.contains(name) || (name.equals("rollback") && call.getArguments().length == 0)
                    ? null
                    : call.proceed();
        });
        proxy.setTarget(lent);
        return type.cast(proxy.getProxy());
    }

    /** Stands for one of the application's resources, so that Spring binds the transaction to that, but opens the step's. */
    static <T> T standIn(Class<T> type, T resource, String opener, AutoCloseable handle) {
        ProxyFactory proxy = new ProxyFactory(type, (MethodInterceptor) call -> {
            String name = call.getMethod().getName();
            return name.equals(opener) ? handle : name.equals("getWrappedObject") ? resource : call.proceed();
        });
        proxy.addInterface(InfrastructureProxy.class);
        proxy.setTarget(resource);
        return type.cast(proxy.getProxy());
    }

    static @Nullable Object run(PlatformTransactionManager manager, TaskContext task, Handler handler)
            throws Exception {
        TransactionStatus status = manager.getTransaction(null);
        TransactionSynchronizationManager.registerSynchronization(new Postponer((TransactionListeners) task));
        Object result;
        try {
            result = handler.handle(task);
            // Writing entities may publish events, whose listeners must be postponed too.
            status.flush();
        } catch (Exception | Error e) {
            manager.rollback(status);
            throw e;
        }
        manager.commit(status);
        return result;
    }

    private record Postponer(TransactionListeners step) implements TransactionSynchronization {
        @Override
        public void beforeCompletion() {
            List<TransactionSynchronization> all = TransactionSynchronizationManager.getSynchronizations();
            TransactionSynchronizationManager.clearSynchronization();
            TransactionSynchronizationManager.initSynchronization();
            step.afterTransaction(ending -> {
                try {
                    if (ending == TransactionListeners.Ending.COMMITTED) {
                        TransactionSynchronizationUtils.invokeAfterCommit(all);
                    }
                } finally {
                    TransactionSynchronizationUtils.invokeAfterCompletion(
                            all,
                            switch (ending) {
                                case COMMITTED -> STATUS_COMMITTED;
                                case ROLLED_BACK -> STATUS_ROLLED_BACK;
                                case UNKNOWN -> STATUS_UNKNOWN;
                            });
                }
            });
        }
    }
}
