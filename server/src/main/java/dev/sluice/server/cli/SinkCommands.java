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
        Listing.showAll(
                client,
                Call.get("sinks"),
                "sinks",
                new Table()
                        .column("NAME", "name")
                        .column("PENDING", "pending")
                        .column("PARKED", "parked")
                        .column("LAG", sink -> sink.path("lagMillis").asLong() / 1_000 + "s")
                        .column("FAILURE", "failure"));
    }

    @Command(description = "List the events that a sink refuses.")
    void parked(
            @Parameters(paramLabel = "NAME", description = "The sink.") String name,
            @Mixin Listing listing,
            @Mixin Client client) {
        listing.show(
                client,
                Call.get("sinks", name, "parked"),
                "parked events",
                new Table()
                        .column("ID", "id")
                        .column("TYPE", "type")
                        .column("INSTANCE", "instanceId")
                        .column("BEHIND IT", "waitingBehind")
                        .column("FAILURE", "failure"));
    }

    @Command(description = "Offer a sink its parked events again at once.")
    void replay(@Parameters(paramLabel = "NAME", description = "The sink.") String name, @Mixin Client client) {
        client.show(
                Call.post("sinks", name, "replay"),
                answer -> Terminal.say("Parked events offered again: " + answer.path("replayed") + "."));
    }

    @Command(description = "Drop a parked event, so that those behind it go on.")
    void discard(
            @Parameters(index = "0", paramLabel = "NAME", description = "The sink.") String name,
            @Parameters(index = "1", paramLabel = "ID", description = "As `sink parked` shows it.") String id,
            @Mixin Client client) {
        client.show(Call.delete("sinks", name, "parked", id), answer -> Terminal.say("The event is dropped."));
    }

    @Command(description = "Forget a sink that no node has any more, and drop the events that it has yet to get.")
    void remove(@Parameters(paramLabel = "NAME", description = "The sink.") String name, @Mixin Client client) {
        client.show(Call.delete("sinks", name), answer -> Terminal.say("The sink " + name + " is removed."));
    }
}
