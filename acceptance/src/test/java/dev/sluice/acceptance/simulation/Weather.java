package dev.sluice.acceptance.simulation;

/** How likely each mishap is. Every seed has a mix of its own, as a mishap that is always there hides the others. */
final class Weather {
    private final double switches;
    private final double stalls;
    private final double storeFaults;
    private final double crashes;
    private final double handlerFaults;
    private boolean calm;

    Weather(Dice dice) {
        switches = dice.oneOf(0.15, 0.4, 0.9);
        stalls = dice.oneOf(0.005, 0.02, 0.05);
        storeFaults = dice.oneOf(0.0, 0.0, 0.005, 0.03);
        crashes = dice.oneOf(0.0, 0.005, 0.02);
        handlerFaults = dice.oneOf(0.0, 0.15, 0.4);
    }

    /** Calm weather has no mishaps, though activities still overtake each other. */
    void beCalm(boolean isCalm) {
        calm = isCalm;
    }

    boolean isCalm() {
        return calm;
    }

    double switches() {
        return switches;
    }

    double stalls() {
        return calm ? 0 : stalls;
    }

    double storeFaults() {
        return calm ? 0 : storeFaults;
    }

    double crashes() {
        return calm ? 0 : crashes;
    }

    /** Of a node that stands still until its lease is gone, at a commit that is too rare for chance to hit. */
    double freezes() {
        return calm ? 0 : 0.3;
    }

    double handlerFaults() {
        return calm ? 0 : handlerFaults;
    }
}
