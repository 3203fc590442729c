package dev.sluice.spring;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** For a {@code DataSource}, under Spring's transaction manager for JDBC or for JPA. */
final class JdbcBridge implements TransactionBridge {
    private static final boolean HAS_JPA =
            ClassUtils.isPresent("org.springframework.orm.jpa.JpaTransactionManager", null)
                    && ClassUtils.isPresent("org.hibernate.SessionFactory", null);

    private final DataSource source;
    private final Function<Connection, PlatformTransactionManager> managerOn;

    JdbcBridge(ApplicationContext context) {
        source = context.getBean(DataSource.class);
        managerOn = (HAS_JPA
                        ? OnJpa.managerOn(context, source)
                        : Optional.<Function<Connection, PlatformTransactionManager>>empty())
                .orElse(connection -> new DataSourceTransactionManager(
                        StepAsSpringTransaction.standIn(DataSource.class, source, "getConnection", connection)));
    }

    @Override
    public Optional<AutoCloseable> current() {
        return TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder holder
                        && isInTransaction(holder)
                ? Optional.of(holder.getConnection())
                : Optional.empty();
    }

    @Override
    public @Nullable Object inStep(TaskContext task, Handler handler) throws Exception {
        Connection connection = StepAsSpringTransaction.handleOf(task, Connection.class);
        return StepAsSpringTransaction.run(managerOn.apply(connection), task, handler);
    }

    /** A template that is used during another database's transaction binds a connection too. JPA's has a handle of its own. */
    private static boolean isInTransaction(ConnectionHolder holder) {
        return !(holder.getConnectionHandle() instanceof SimpleConnectionHandle)
                || Boolean.TRUE.equals(new DirectFieldAccessor(holder).getPropertyValue("transactionActive"));
    }

    /** JPA has no way to name an entity manager's connection, and Hibernate has. */
    private static final class OnJpa extends JpaTransactionManager {
        private static final long serialVersionUID = 1;

        private final transient Connection connection;

        private OnJpa(EntityManagerFactory entities, Connection connection) {
            super(entities);
            this.connection = connection;
        }

        static Optional<Function<Connection, PlatformTransactionManager>> managerOn(
                ApplicationContext context, DataSource source) {
            return context.getBeanProvider(PlatformTransactionManager.class).stream()
                    .flatMap(manager ->
                            manager instanceof JpaTransactionManager jpa && source.equals(jpa.getDataSource())
                                    ? Stream.ofNullable(jpa.getEntityManagerFactory())
                                    : Stream.empty())
                    .findFirst()
                    .map(entities -> connection -> new OnJpa(entities, connection));
        }

        @Override
        protected EntityManager createEntityManagerForTransaction() {
            return obtainEntityManagerFactory()
                    .unwrap(SessionFactory.class)
                    .withOptions()
                    .connection(connection)
                    .openSession();
        }
    }
}
