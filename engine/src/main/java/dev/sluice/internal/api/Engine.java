package dev.sluice.internal.api;

import dev.sluice.Sluice;
import dev.sluice.internal.runtime.NodeSettings;
import dev.sluice.internal.store.StoreSource;

/** Starts nodes. */
public final class Engine {
    private Engine() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Sluice start(StoreSource store, NodeSettings settings) {
        throw new UnsupportedOperationException("The runtime is not part of this build");
    }
}
