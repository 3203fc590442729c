package dev.sluice.internal.store.row;

import java.util.HexFormat;

/**
 * A copy of one commit's events for one sink, stored on {@link Shelf#DELIVERIES} by that commit. Being a copy, it is safe
 * from every cleanup of history.
 *
 * @param idStem its id, to which the revision that the commit gives the instance (or zero) is added
 */
public record Parcel(String sink, String idStem, String body, int events) {
    /**
     * Stands where a flow's key would, and can be no flow's. Its state lists the sinks, so that a unit guards that list as
     * it guards a generation, and its counters hold the events that each sink has yet to get.
     */
    public static final String SINKS = "!sinks";

    private static final int POSITION_DIGITS = 16;

    public Document at(long position) {
        return new Document(Shelf.DELIVERIES.key(idStem + HexFormat.of().toHexDigits(position)), 1, null, body);
    }

    public static long positionOf(Document parcel) {
        return HexFormat.fromHexDigitsToLong(parcel.id().substring(parcel.id().length() - POSITION_DIGITS));
    }
}
