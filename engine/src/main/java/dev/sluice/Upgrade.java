package dev.sluice;

/**
 * The store's way from an earlier release to this one. Until it is finished, nodes of both can use the store, and what the
 * earlier would misread is refused with {@code UPGRADE_UNFINISHED}.
 */
public interface Upgrade {
    UpgradeState state();

    /**
     * Shuts out nodes of earlier releases, running ones too, and allows all that is new. It cannot be undone. It is safe
     * to repeat, and other nodes of this release work on meanwhile.
     */
    UpgradeState finish();
}
