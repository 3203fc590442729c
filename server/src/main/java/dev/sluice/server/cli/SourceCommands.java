package dev.sluice.server.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "source", synopsisSubcommandLabel = "COMMAND", description = "Watch the queues that events come from.")
final class SourceCommands {
    @Command(description = "List the server's sources, with their health and their counts since it started.")
    void list(@Mixin Client client) {
        Listing.everything()
                .show(
                        client,
                        Call.get("sources"),
                        "sources",
                        new Table()
                                .column("NAME", "name")
                                .column(
                                        "HEALTH",
                                        source -> source.path("healthy").asBoolean() ? "up" : "down")
                                .column("ACCEPTED", "accepted")
                                .column("DEAD-LETTERED", "deadLettered")
                                .column("DETAIL", "detail"));
    }

    @Command(description = "Move a source's dead letters back to its queue.")
    void replay(@Parameters(paramLabel = "NAME", description = "The source.") String name, @Mixin Client client) {
        client.show(
                Call.post("sources", name, "replay"),
                answer -> Terminal.say("Dead letters replayed: " + answer.path("replayed") + "."));
    }
}
