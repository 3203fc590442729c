package dev.sluice.spring;

import com.mongodb.client.ClientSession;
import dev.sluice.Handler;
import dev.sluice.TaskContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** For Spring Data's {@code MongoTransactionManager}. */
final class MongoBridge implements TransactionBridge {
    private final MongoDatabaseFactory databases;

    MongoBridge(ApplicationContext context) {
        databases = context.getBean(MongoDatabaseFactory.class);
    }

    /** Spring Data keeps the holder's class to itself, and has no other way to the session. */
    @Override
    public Optional<AutoCloseable> current() {
        return Optional.ofNullable(TransactionSynchronizationManager.getResource(databases))
                .map(holder -> (AutoCloseable) new DirectFieldAccessor(holder).getPropertyValue("session"));
    }

    @Override
    public @Nullable Object inStep(TaskContext task, Handler handler) throws Exception {
        ClientSession session = StepAsSpringTransaction.handleOf(task, ClientSession.class);
        return StepAsSpringTransaction.run(
                new MongoTransactionManager(
                        StepAsSpringTransaction.standIn(MongoDatabaseFactory.class, databases, "getSession", session)),
                task,
                handler);
    }
}
