package dev.sluice.internal.store;

import dev.sluice.Store;

/** A {@link Store} as the engine sees it. */
public interface StoreSource extends Store {
    /** Connects, or throws a {@code SluiceException} whose message says what to do and holds no password. */
    EngineRepository open();

    /** Whether it is known not to be there, where opening would create it. */
    default boolean isMissing() {
        return false;
    }

    /** The source, with a {@code toString()} that says which store it is. The name must hold no password. */
    static StoreSource named(String name, StoreSource source) {
        return new StoreSource() {
            @Override
            public EngineRepository open() {
                return source.open();
            }

            @Override
            public String toString() {
                return name;
            }
        };
    }
}
