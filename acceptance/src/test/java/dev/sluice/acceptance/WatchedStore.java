package dev.sluice.acceptance;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A store whose calls a test can count or fail. */
public final class WatchedStore {
    private WatchedStore() {}

    /** {@code before} is given each method's name and arguments. */
    public static StoreSource of(TestDatabase database, BiConsumer<String, Object[]> before) {
        return of(database, before, (method, answer) -> {});
    }

    /** {@code after} is given each method's name and answer. */
    public static StoreSource of(
            TestDatabase database, BiConsumer<String, Object[]> before, BiConsumer<String, Object> after) {
        return of(database.source(), before, after);
    }

    public static StoreSource of(
            StoreSource source, BiConsumer<String, Object[]> before, BiConsumer<String, Object> after) {
        return () -> {
            EngineRepository real = source.open();
            return (EngineRepository) Proxy.newProxyInstance(
                    EngineRepository.class.getClassLoader(),
                    new Class<?>[] {EngineRepository.class},
                    (proxy, method, arguments) -> {
                        before.accept(method.getName(), arguments);
                        try {
                            Object answer = method.invoke(real, arguments);
                            after.accept(method.getName(), answer);
                            return answer;
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
        };
    }

    /** To other nodes, one that is cut off is as good as dead. */
    public static StoreSource cutOffWhen(TestDatabase database, BooleanSupplier isCutOff) {
        return of(database, (method, arguments) -> {
            if (isCutOff.getAsBoolean() && !method.equals("close")) {
                throw new StoreException(StoreException.Kind.UNAVAILABLE, "The node is cut off", null);
            }
        });
    }

    /** {@code before} is given each unit that is about to be committed. */
    public static StoreSource ofUnits(TestDatabase database, Consumer<UnitOfWork> before) {
        return of(database, (method, arguments) -> {
            if (method.equals("commitPromptly")) {
                ((List<?>) arguments[0]).forEach(unit -> before.accept((UnitOfWork) unit));
            }
        });
    }
}
