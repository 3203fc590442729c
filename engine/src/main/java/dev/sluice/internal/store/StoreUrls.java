package dev.sluice.internal.store;

import dev.sluice.SluiceException;
import java.util.Map;
import java.util.ServiceLoader;

/** Finds the store module for a URL. */
public final class StoreUrls {
    private static final Map<String, String> MODULE_BY_SCHEME = Map.of(
            "sqlite", "sluice-store-sql",
            "postgresql", "sluice-store-sql",
            "mongodb", "sluice-store-mongodb",
            "mongodb+srv", "sluice-store-mongodb");

    private StoreUrls() {}

    public static StoreSource resolve(String url) {
        return ServiceLoader.load(StoreProvider.class, StoreUrls.class.getClassLoader()).stream()
                .flatMap(provider -> provider.get().sourceFor(url).stream())
                .findFirst()
                .orElseThrow(() -> unknown(url));
    }

    private static SluiceException unknown(String url) {
        // The rest of the URL may hold a password.
        String scheme = url.substring(0, Math.max(0, url.indexOf(':')));
        String module = MODULE_BY_SCHEME.get(scheme);
        return new SluiceException(
                SluiceException.Code.BAD_REQUEST,
                module != null
                        ? "The store " + scheme + ": needs dev.sluice:" + module + " on the class path"
                        : "A store's URL begins with memory:, sqlite:, postgresql:// or mongodb://, but this one "
                                + (scheme.isEmpty() ? "has no scheme" : "begins with " + scheme + ":"));
    }
}
