package dev.sluice.internal.state;

/**
 * A flow's broadcasts of one type, which are numbered from 1.
 *
 * @param swept those up to this have reached every wait, and are no longer stored
 */
public record BroadcastCount(long sent, long swept) {
    public static final BroadcastCount NONE = new BroadcastCount(0, 0);

    public boolean anyUnderWay() {
        return sent > swept;
    }
}
