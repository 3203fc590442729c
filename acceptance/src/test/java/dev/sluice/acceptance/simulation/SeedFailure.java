package dev.sluice.acceptance.simulation;

import java.util.List;

/** A seed that broke a promise, with the way to replay it. */
final class SeedFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    private final transient List<String> trace;

    SeedFailure(long seed, List<String> trace, Throwable cause) {
        super(
                "Seed " + seed + " fails: " + (cause instanceof AssertionError ? cause.getMessage() : cause.toString())
                        + "\nTo replay it with its trace: scripts/simulate " + seed
                        + "\nOr as a test: mvn -pl acceptance -am test -Dtest=SimulationTest -Dsimulation.seed=" + seed,
                cause);
        this.trace = List.copyOf(trace);
    }

    List<String> trace() {
        return trace;
    }
}
