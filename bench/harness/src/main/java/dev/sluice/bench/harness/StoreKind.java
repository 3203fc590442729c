package dev.sluice.bench.harness;

import java.util.Locale;

/** The databases that are measured. */
public enum StoreKind {
    SQLITE,
    POSTGRESQL,
    MONGODB;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
