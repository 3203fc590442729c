package dev.sluice.server.cli;

import dev.sluice.Incident;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "incident",
        subcommands = IncidentCommands.Retry.class,
        synopsisSubcommandLabel = "COMMAND",
        description = "Find and retry the steps that cannot go on by themselves.")
final class IncidentCommands {
    private static final String CAUSE = "With this cause, from 'incident causes'.";

    @Command(description = "List incidents, newest first.")
    void list(
            @Mixin Where where,
            @Option(names = "--state", paramLabel = "STATE", description = "open or resolved.")
                    Incident.@Nullable State state,
            @Option(names = "--cause", paramLabel = "ID", description = CAUSE) @Nullable String cause,
            @Mixin Listing listing,
            @Mixin Client client) {
        listing.show(
                client,
                where.narrow(Call.get("incidents")).query("state", state).query("cause", cause),
                "incidents",
                new Table()
                        .column("ID", "id")
                        .column("FLOW", "flow")
                        .column("STEP", "step")
                        .column("INSTANCE", "instanceId")
                        .column("STATE", "state")
                        .column("OPENED", "openedAt")
                        .column("MESSAGE", "message"));
    }

    @Command(description = "Group the open incidents by what failed, the largest group first.")
    void causes(
            @Option(names = "--flow", paramLabel = "FLOW", description = "Of this flow.") @Nullable String flow,
            @Mixin Client client) {
        Table causes = new Table()
                .column("ID", "id")
                .column("FLOW", "flow")
                .column("STEP", "step")
                .column("OPEN", "incidents")
                .column("LATEST", "lastOpenedAt")
                .column("FAILURE", "failure");
        client.show(
                Call.get("incident-causes").query("flow", flow),
                answer -> causes.print(answer.path("causes"), "open incidents"));
    }

    @Command(name = "retry", description = "Try a step again: that of one incident, or of each open one that matches.")
    static final class Retry implements Runnable {
        @Parameters(arity = "0..1", paramLabel = "ID", description = "The incident's id.")
        @Nullable
        String id;

        @Mixin
        Where where = new Where();

        @Option(names = "--cause", paramLabel = "ID", description = CAUSE)
        @Nullable
        String cause;

        @Option(names = "--all", description = "Of every flow.")
        boolean all;

        @Mixin
        Client client = new Client();

        @Spec
        CommandSpec command = CommandSpec.create();

        @Override
        public void run() {
            boolean many = all || cause != null || !where.isAnywhere();
            if (many == (id != null)) {
                throw new ParameterException(
                        command.commandLine(),
                        "Give either an incident's id, or some of --flow, --instance, --step and --cause, or --all");
            } else if (Stream.of(where.flow, where.instance, where.step, cause).anyMatch(""::equals)) {
                // The server takes an empty filter for none.
                throw new ParameterException(
                        command.commandLine(), "A filter is empty. To retry every incident, give --all");
            } else if (id != null) {
                client.show(
                        Call.post("incidents", id, "retry"),
                        incident -> Terminal.say(
                                id + " is " + incident.path("state").asText() + "."));
            } else {
                client.show(
                        where.narrow(Call.post("incidents", "retry")).query("cause", cause),
                        answer -> Terminal.say("Incidents retried: " + answer.path("retried") + "."));
            }
        }
    }
}
