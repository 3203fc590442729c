package dev.sluice.bench.harness;

import java.util.Locale;
import java.util.Set;

/** Who is measured. The floor is a database's bare driver. */
public enum EngineKind {
    SLUICE,
    FLOOR,
    DBOS,
    OPERATON,
    FLOWABLE;

    public boolean isPeer() {
        return this != SLUICE && this != FLOOR;
    }

    public boolean runs(Workload workload, StoreKind store) {
        if (isPeer() && store != StoreKind.POSTGRESQL) {
            return false;
        }
        return switch (this) {
            case SLUICE -> workload != Workload.TWO_NODES || store != StoreKind.SQLITE;
            case FLOOR -> workload == Workload.CHAIN;
            case DBOS ->
                Set.of(Workload.CHAIN, Workload.LATENCY, Workload.EVENTS).contains(workload);
            case OPERATON -> workload.isCompared() || workload == Workload.WORKERS;
            case FLOWABLE -> workload.compareTo(Workload.FANOUT) <= 0;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
