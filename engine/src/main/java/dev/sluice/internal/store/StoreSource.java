package dev.sluice.internal.store;

import dev.sluice.Store;

/** A {@link Store} as the engine sees it. */
public interface StoreSource extends Store {
    /** Connects, or throws a {@code SluiceException} whose message says what to do and holds no password. */
    EngineRepository open();
}
