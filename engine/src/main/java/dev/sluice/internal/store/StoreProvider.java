package dev.sluice.internal.store;

import java.util.Optional;

/** Turns store URLs into stores. Found with {@link ServiceLoader}. */
public interface StoreProvider {
    /** Empty if the URL's scheme is another provider's. */
    Optional<StoreSource> sourceFor(String url);
}
