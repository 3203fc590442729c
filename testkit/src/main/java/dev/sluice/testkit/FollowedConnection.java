package dev.sluice.testkit;

import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.memory.Staged;
import dev.sluice.internal.store.memory.Staging;
import dev.sluice.internal.store.shared.JoinedTransaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A connection to a test's database that tells the in-memory store of its commits and rollbacks. */
final class FollowedConnection implements InvocationHandler {
    private final Connection real;
    private final Staged staged = new Staged();
    private final IdentityHashMap<Object, Integer> savepoints = new IdentityHashMap<>();

    private FollowedConnection(Connection real) {
        this.real = real;
    }

    static DataSource source(DataSource database, MemoryRepository store) {
        store.lendAs(Connection.class, () -> {
            try {
                Connection connection = database.getConnection();
                connection.setAutoCommit(false);
                return (Staging) follow(connection);
            } catch (SQLException e) {
                throw new IllegalStateException("The test's database gave no connection", e);
            }
        });
        return (DataSource) proxy(
                (proxy, method, arguments) -> {
                    Object answer = call(database, method, arguments);
                    return answer instanceof Connection connection ? follow(connection) : answer;
                },
                DataSource.class);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        return switch (method.getName()) {
            case "equals" -> Objects.requireNonNull(arguments)[0] == proxy;
            case "staged" -> {
                if (real.getAutoCommit()) {
                    throw JoinedTransaction.refusal("the connection is in auto-commit mode, and so has none");
                }
                yield staged;
            }
            case "commit", "commitAll" -> {
                commit();
                yield null;
            }
            default -> {
                Object answer = call(real, method, arguments);
                follow(method.getName(), arguments == null ? null : arguments[0], answer);
                yield answer;
            }
        };
    }

    private void commit() throws SQLException {
        try (staged) {
            real.commit();
            staged.commitAll();
        }
    }

    private void follow(String method, @Nullable Object argument, @Nullable Object answer) {
        switch (method) {
            case "setSavepoint" -> savepoints.put(answer, staged.savepoint());
            case "rollback", "close" -> staged.rollBackTo(savepoints.getOrDefault(argument, 0));
            case "setAutoCommit" -> {
                if (Boolean.TRUE.equals(argument)) {
                    staged.commitAll();
                }
            }
            default -> {}
        }
    }

    private static Object follow(Connection connection) {
        return proxy(new FollowedConnection(connection), Connection.class, Staging.class);
    }

    private static Object proxy(InvocationHandler handler, Class<?>... types) {
        return Proxy.newProxyInstance(FollowedConnection.class.getClassLoader(), types, handler);
    }

    private static @Nullable Object call(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
