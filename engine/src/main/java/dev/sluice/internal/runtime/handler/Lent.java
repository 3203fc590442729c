package dev.sluice.internal.runtime.handler;

import dev.sluice.internal.store.memory.Staging;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A step's connection or session as its handler gets it: one that the handler cannot end, nor use after its attempt. */
final class Lent implements InvocationHandler {
    private static final Set<String> ENDINGS =
            Set.of("commit", "abort", "startTransaction", "commitTransaction", "abortTransaction", "withTransaction");

    private final AutoCloseable target;
    private final BooleanSupplier isOver;

    private Lent(AutoCloseable target, BooleanSupplier isOver) {
        this.target = target;
        this.isOver = isOver;
    }

    static Object as(Class<?> type, AutoCloseable target, BooleanSupplier isOver) {
        Class<?>[] types = target instanceof Staging ? new Class<?>[] {type, Staging.class} : new Class<?>[] {type};
        return Proxy.newProxyInstance(target.getClass().getClassLoader(), types, new Lent(target, isOver));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("close")) {
            return null;
        }
        if (method.getDeclaringClass() == Object.class) {
            return name.equals("equals")
                    ? Objects.requireNonNull(arguments)[0] == proxy
                    : method.invoke(this, arguments);
        }
        if (isOver.getAsBoolean()) {
            throw new IllegalStateException("The attempt is over, and so is its step's transaction");
        }
        if (ENDINGS.contains(name)
                || (name.equals("rollback") && arguments == null)
                || (name.equals("setAutoCommit") && arguments != null && Boolean.TRUE.equals(arguments[0]))) {
            throw new IllegalStateException(
                    "A handler cannot call " + name
                            + " on its step's transaction: it returns to have that committed, or throws to have it rolled back");
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
