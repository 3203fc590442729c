package dev.sluice.internal.api;

import dev.sluice.Upgrade;
import dev.sluice.UpgradeState;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.support.FormatGate;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.commit.Committer;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@link Upgrade} on a store, with or without a node. */
public final class UpgradeApi implements Upgrade {
    private static final Logger LOG = LoggerFactory.getLogger(UpgradeApi.class);

    private final EngineRepository store;
    private final FormatGate gate;
    private final Rights rights;

    UpgradeApi(EngineRepository store, FormatGate gate, Rights rights) {
        this.rights = rights;
        this.store = store;
        this.gate = gate;
    }

    public static Upgrade withoutNode(EngineRepository store) {
        return new UpgradeApi(store, new FormatGate(store), Rights.trusted(null));
    }

    @Override
    public UpgradeState state() {
        StoreFormat format = gate.refresh();
        boolean finished = format == StoreFormat.NEWEST;
        return new UpgradeState(
                finished, format.release(), StoreFormat.NEWEST.release(), finished ? null : lastEarlierWrite());
    }

    @Override
    public UpgradeState finish() {
        rights.requireUnconfined("Finishing the upgrade");
        if (gate.refresh() != StoreFormat.NEWEST) {
            store.finishUpgrade();
            LOG.info("The upgrade is finished: this store now needs Sluice {} or later", StoreFormat.NEWEST.release());
        }
        return state();
    }

    private @Nullable Instant lastEarlierWrite() {
        return Scans.all(store, Shelf.COMMITTERS.key(""))
                .filter(Committer::isOfEarlierRelease)
                .map(mark -> Instant.ofEpochMilli(Committer.timeOf(mark)))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
