package dev.sluice.internal.store.row;

import dev.sluice.SluiceException;
import java.util.Arrays;

/**
 * What may be written to a store: only what every node that can still use it reads rightly. It never falls. Reading must
 * not depend on it, as another node may have seen it rise first.
 */
public enum StoreFormat {
    V0_1("0.1.0"),
    V0_2("0.2.0");

    /** Of this release. */
    public static final StoreFormat NEWEST = V0_2;

    private final String release;

    StoreFormat(String release) {
        this.release = release;
    }

    public static StoreFormat ofRelease(String release) {
        return Arrays.stream(values())
                .filter(format -> format.release.equals(release))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "No store is upgraded to " + release + "; this node can upgrade one to " + NEWEST.release));
    }

    /** The first that reads it. */
    public String release() {
        return release;
    }

    /** As stores record it, from 1. It is also the number of the migration that prepares for it. */
    @SuppressWarnings("EnumOrdinal")
    public int number() {
        return ordinal() + 1;
    }

    public boolean allows(StoreFormat needed) {
        return compareTo(needed) >= 0;
    }

    /** Refuses a feature that needs a later format. {@code feature} begins the sentence, as "Replaying an event" would. */
    public void require(StoreFormat needed, String feature) {
        if (!allows(needed)) {
            throw new SluiceException(
                    SluiceException.Code.UPGRADE_UNFINISHED,
                    feature + " needs the store's upgrade to " + needed.release + " to be finished, because a "
                            + release + " node may still be running and would misread it. Once every node is upgraded,"
                            + " run `sluice upgrade finish` or call upgrade().finish()");
        }
    }
}
