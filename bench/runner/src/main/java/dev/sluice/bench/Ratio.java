package dev.sluice.bench;

import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Workload;

/** One median over another of the same run. {@code target} is empty where there is none. */
record Ratio(Workload workload, StoreKind store, String of, double value, String target, boolean missed) {
    /** What a ratio is meant to be. */
    record Target(double least, double most) {
        static final Target NONE = atLeast(0);

        static Target atLeast(double least) {
            return new Target(least, Double.POSITIVE_INFINITY);
        }

        static Target atMost(double most) {
            return new Target(0, most);
        }

        String text() {
            return least > 0 ? "at least " + least : Double.isFinite(most) ? "at most " + most : "";
        }
    }

    static Ratio of(Result subject, String of, double value, Target target) {
        return new Ratio(
                subject.workload(),
                subject.store(),
                of,
                value,
                target.text(),
                value < target.least() || value > target.most());
    }
}
