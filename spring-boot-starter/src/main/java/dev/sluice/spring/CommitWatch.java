package dev.sluice.spring;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells when a transaction has committed. To its after-commit listeners Spring still shows it as open, and a request that was
 * made there would be in no transaction that anyone commits.
 */
final class CommitWatch implements BeanPostProcessor, TransactionExecutionListener {

    static boolean hasCommitted() {
        return TransactionSynchronizationManager.getSynchronizations().stream()
                .anyMatch(listener -> listener instanceof Mark mark && mark.hasCommitted);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager && bean instanceof PlatformTransactionManager) {
            manager.addListener(this);
        }
        return bean;
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (transaction.isNewTransaction() && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new Mark());
        }
    }

    private static final class Mark implements TransactionSynchronization {
        private boolean hasCommitted;

        @Override
        public void afterCommit() {
            hasCommitted = true;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }
}
