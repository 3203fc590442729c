package dev.sluice.server.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "request",
        synopsisSubcommandLabel = "COMMAND",
        description = "Deal with what an application's transaction asked for, and could no longer be done.")
final class RequestCommands {

    @Command(description = "List the failed requests, oldest first.")
    void list(@Mixin Listing listing, @Mixin Client client) {
        listing.show(
                client,
                Call.get("failed-requests"),
                "failed requests",
                new Table()
                        .column("ID", "id")
                        .column("KIND", "kind")
                        .column("FLOW", "flow")
                        .column("INSTANCE", "instanceId")
                        .column("FAILURE", "failure"));
    }

    @Command(description = "Carry out a failed request now.")
    void retry(
            @Parameters(paramLabel = "ID", description = "As `request list` shows it.") String id,
            @Mixin Client client) {
        client.show(Call.post("failed-requests", id, "retry"), answer -> Terminal.say("The request is carried out."));
    }

    @Command(description = "Give up a failed request for good.")
    void discard(
            @Parameters(paramLabel = "ID", description = "As `request list` shows it.") String id,
            @Mixin Client client) {
        client.show(Call.delete("failed-requests", id), answer -> Terminal.say("The request is discarded."));
    }
}
