package dev.sluice.internal.store.memory;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.StoreProvider;
import dev.sluice.internal.store.StoreSource;
import java.util.Optional;

/** Gives a new, empty store for each {@code memory:}. */
public final class MemoryStoreProvider implements StoreProvider {
    private static final String URL = "memory:";

    @Override
    public Optional<StoreSource> sourceFor(String url) {
        if (!url.startsWith(URL)) {
            return Optional.empty();
        }
        if (!url.equals(URL)) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "The store memory: takes nothing after its colon");
        }
        return Optional.of(StoreSource.named("a store in memory, which ends with the process", new MemoryStore()));
    }
}
