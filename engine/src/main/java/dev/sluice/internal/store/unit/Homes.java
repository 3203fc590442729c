package dev.sluice.internal.store.unit;

/** Names the shard on which a unit's rows are. It is only advice: a group of several homes commits too, at more cost. */
public interface Homes {
    /** Of a store that is all in one place. */
    Homes ONE = unit -> 0;

    /** Never waits or fails. */
    int of(UnitOfWork unit);
}
