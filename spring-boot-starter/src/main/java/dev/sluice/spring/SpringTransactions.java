package dev.sluice.spring;

import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.InTransaction;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.TaskContext;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.memory.Staged;
import dev.sluice.internal.store.shared.JoinedTransaction;
import java.sql.Connection;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;

/** {@link InTransaction} on whichever of Spring's transactions is open on the calling thread. */
final class SpringTransactions implements InTransaction {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(TransactionSynchronizationManager.class)
    static final class Configured {
        @Bean
        static CommitWatch sluiceCommitWatch() {
            return new CommitWatch();
        }

        @Bean
        SpringTransactions sluiceInTransaction(Sluice sluice, ApplicationContext context) {
            return new SpringTransactions(sluice, context);
        }
    }

    private final Sluice sluice;

    /** It is made when first needed, as an application that shares no transaction may lack its beans. */
    private final Supplier<TransactionBridge> bridge;

    private SpringTransactions(Sluice sluice, ApplicationContext context) {
        this.sluice = sluice;
        this.bridge = SingletonSupplier.of(() -> {
            Class<?> type = Internals.of(sluice).node().store.transactionType();
            if (type == Staged.class) {
                return new MemoryBridge(context);
            }
            return type == Connection.class ? new JdbcBridge(context) : new MongoBridge(context);
        })::obtain;
    }

    @Nullable
    Object inStep(TaskContext task, Handler handler) throws Exception {
        return bridge.get().inStep(task, handler);
    }

    @Override
    public String start(NewInstance request) {
        return current().start(request);
    }

    @Override
    public String send(Event event) {
        return current().send(event);
    }

    @Override
    public String sendTo(String instanceId, Event event) {
        return current().sendTo(instanceId, event);
    }

    @Override
    public void complete(String taskId, Map<String, ? extends @Nullable Object> variables) {
        current().complete(taskId, variables);
    }

    @Override
    public void complete(String taskId, String token, Map<String, ? extends @Nullable Object> variables) {
        current().complete(taskId, token, variables);
    }

    private InTransaction current() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            throw JoinedTransaction.refusal(
                    "there is none. Call InTransaction from a @Transactional method, or call Sluice itself");
        }
        if (CommitWatch.hasCommitted()) {
            throw JoinedTransaction.refusal("it has committed already. Begin another, or call Sluice itself");
        }
        AutoCloseable transaction = bridge.get()
                .current()
                .orElseThrow(() -> JoinedTransaction.refusal("it is not on the database of Sluice's store"));
        // Equal ones are registered once.
        TransactionSynchronizationManager.registerSynchronization(
                new Waker(Internals.of(sluice).node()));
        return sluice.within(transaction);
    }

    private record Waker(Node node) implements TransactionSynchronization {
        @Override
        public void afterCommit() {
            if (node.isAccepting()) {
                node.dueWork.now();
            } else {
                node.store.hintDueWork();
            }
        }
    }
}
