package dev.sluice.internal.store.row;

/**
 * The row, in {@code mailbox_fences}, that both the sender of an event and its waiter write. Each raises its own count
 * and guards the other's, so senders never clash with senders, nor waiters with waiters. Mailboxes share a fixed number
 * of stripes, which therefore need no cleaning up.
 */
public record Fence(int stripe, long sent, long waited) {
    /** Who writes. */
    public enum Side {
        SENDER,
        WAITER
    }

    /** Raises one count of one stripe. */
    public record Raise(int stripe, Side side) {}

    public long count(Side side) {
        return side == Side.SENDER ? sent : waited;
    }

    public Fence raised(Side side) {
        return side == Side.SENDER ? new Fence(stripe, sent + 1, waited) : new Fence(stripe, sent, waited + 1);
    }
}
