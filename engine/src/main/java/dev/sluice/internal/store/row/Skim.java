package dev.sluice.internal.store.row;

/**
 * How large a row may be for a read to give it whole. A larger one comes {@link StoredRow#isWhole without its data}, so
 * that the size of a result is bounded before the database sends it.
 */
public enum Skim {
    MANY(4 << 10),
    FEW(32 << 10),
    ONE(256 << 10),
    WHOLE(Integer.MAX_VALUE);

    public static final int MOST_FEW = 64;

    private final int mostBytes;

    Skim(int mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** For a read of up to so many rows. */
    public static Skim of(int rows) {
        return rows <= 1 ? ONE : rows <= MOST_FEW ? FEW : MANY;
    }

    public int mostBytes() {
        return mostBytes;
    }
}
