package dev.sluice.internal.store;

import dev.sluice.SluiceException;
import java.util.List;

/**
 * What a store records about its schema.
 *
 * @param applied how many migrations it has had
 * @param required how many of them a release must know to use it
 * @param oldestRelease the first that knows that many
 */
public record SchemaVersion(int applied, int required, String oldestRelease) {
    public static final SchemaVersion EMPTY = new SchemaVersion(0, 0, "");

    /** The migrations still to apply. Refuses a schema that needs a later release. */
    public <S> List<Migration<S>> pending(List<Migration<S>> known) {
        if (required > known.size()) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "This store was upgraded and needs Sluice " + oldestRelease + " or later; upgrade this node");
        }
        return known.subList(Math.min(applied, known.size()), known.size());
    }

    public SchemaVersion after(Migration<?> next) {
        return next.shutsOutEarlier()
                ? new SchemaVersion(applied + 1, applied + 1, next.release())
                : new SchemaVersion(applied + 1, required, oldestRelease);
    }
}
