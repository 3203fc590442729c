package dev.sluice.server.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filters that tasks and incidents share. */
final class Where {
    @Option(names = "--flow", paramLabel = "FLOW", description = "Of this flow.")
    @Nullable
    String flow;

    @Option(names = "--instance", paramLabel = "ID", description = "Of this instance.")
    @Nullable
    String instance;

    @Option(names = "--step", paramLabel = "STEP", description = "At this step.")
    @Nullable
    String step;

    Call narrow(Call call) {
        return call.filter("flow", flow).filter("instance", instance).filter("step", step);
    }

    boolean isAnywhere() {
        return flow == null && instance == null && step == null;
    }
}
