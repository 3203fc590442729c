package dev.sluice.server.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "sink",
        synopsisSubcommandLabel = "COMMAND",
        description = "Watch the brokers and webhooks that events go to.")
final class SinkCommands {
    @Command(description = "List sinks, with how far behind they are.")
    void list(@Mixin Client client) {
        Listing.everything()
                .show(
                        client,
                        Call.get("sinks"),
                        "sinks",
                        new Table()
                                .column("NAME", "name")
                                .column("PENDING", "pending")
                                .column("LAG", sink -> sink.path("lagMillis").asLong() / 1_000 + "s")
                                .column("FAILURE", "failure"));
    }

    @Command(description = "Forget a sink that no node has any more, and drop the events that it has yet to get.")
    void remove(@Parameters(paramLabel = "NAME", description = "The sink.") String name, @Mixin Client client) {
        client.show(Call.delete("sinks", name), answer -> Terminal.say("The sink " + name + " is removed."));
    }
}
