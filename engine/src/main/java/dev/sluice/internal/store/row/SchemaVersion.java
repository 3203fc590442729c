package dev.sluice.internal.store.row;

import dev.sluice.SluiceException;
import java.util.List;

/**
 * What a store records about its schema. Each {@link StoreFormat} has one migration, which only adds, so that earlier
 * releases work on beside it until the format is raised.
 *
 * @param applied how many migrations it has had
 * @param required the number of its format, which a release must know to use it
 * @param oldestRelease the first that does
 */
public record SchemaVersion(int applied, int required, String oldestRelease) {
    public static final SchemaVersion EMPTY = new SchemaVersion(0, 0, "");

    /** Of a store that this release has created, or whose upgrade it has finished. */
    public static final SchemaVersion NEWEST =
            new SchemaVersion(StoreFormat.NEWEST.number(), StoreFormat.NEWEST.number(), StoreFormat.NEWEST.release());

    /** The formats whose migrations are still to apply. Refuses a schema that needs a later release. */
    public List<StoreFormat> pending() {
        refuseIfTooNew();
        List<StoreFormat> known = List.of(StoreFormat.values());
        return known.subList(Math.min(applied, known.size()), known.size());
    }

    /** Refuses a schema that needs a later release. */
    public StoreFormat format() {
        refuseIfTooNew();
        return List.of(StoreFormat.values()).get(required - 1);
    }

    public boolean shutsOutThisRelease() {
        return required > StoreFormat.NEWEST.number();
    }

    /** What a node of an earlier release is told. */
    public String refusal() {
        return "This store was upgraded and needs Sluice " + oldestRelease + " or later; upgrade this node";
    }

    private void refuseIfTooNew() {
        if (shutsOutThisRelease()) {
            throw new SluiceException(SluiceException.Code.BAD_REQUEST, refusal());
        }
    }
}
