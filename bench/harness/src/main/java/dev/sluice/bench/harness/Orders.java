package dev.sluice.bench.harness;

import java.util.List;

/** The orders that are placed, and what their handlers do. Every tenth is declined, and its parcels are released. */
public final class Orders {
    public static final List<String> PARCELS = List.of("desk", "chair");
    public static final List<String> HANDLERS = List.of("reserve", "charge", "ship", "release", "refund", "recall");

    /** Each parcel is reserved and then shipped or released, and there is one charge. */
    static final int CALLS = 2 * PARCELS.size() + 1;

    private static final int DECLINED_TOTAL = 13;
    private static final int USUAL_TOTAL = 250;

    private Orders() {}

    static int totalOf(long number) {
        return number % 10 == 0 ? DECLINED_TOTAL : USUAL_TOTAL;
    }

    /** Among those numbered from 1 to {@code placed}. */
    static long declinedOf(long placed) {
        return placed / 10;
    }

    public static boolean isDeclined(int amount) {
        return amount == DECLINED_TOTAL;
    }

    public static void count(String handler, String instanceId) {
        switch (handler) {
            case "reserve", "charge" -> Probe.step();
            case "ship" -> Probe.lastStep(instanceId);
            case "release" -> Probe.undo(instanceId);
            default -> throw new IllegalStateException("No order needs " + handler + ", but " + instanceId + " ran it");
        }
    }
}
