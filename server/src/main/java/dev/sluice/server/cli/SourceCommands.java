package dev.sluice.server.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "source", synopsisSubcommandLabel = "COMMAND", description = "Watch the queues that events come from.")
final class SourceCommands {
    @Command(
            description =
                    "List the server's sources, with their health, their counts since it started, and the dead letters that wait.")
    void list(@Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("sources"),
                "sources",
                new Table()
                        .column("NAME", "name")
                        .column("HEALTH", source -> source.path("healthy").asBoolean() ? "up" : "down")
                        .column("ACCEPTED", "accepted")
                        .column("DEAD-LETTERED", "deadLettered")
                        .column("WAITING", "deadLetters")
                        .column("DETAIL", "detail"));
    }

    @Command(description = "Move a source's dead letters back to its queue.")
    void replay(@Parameters(paramLabel = "NAME", description = "The source.") String name, @Mixin Client client) {
        client.show(
                Call.post("sources", name, "replay"),
                answer -> Terminal.say("Dead letters replayed: " + answer.path("replayed") + "."));
    }

    @Command(name = "dead-letters", description = "Show a source's oldest dead letters, with their reasons.")
    void deadLetters(
            @Parameters(paramLabel = "NAME", description = "The source.") String name,
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "50",
                            description = "Show at most this many (default: 50).")
                    int limit,
            @Mixin Client client) {
        Table letters =
                new Table().column("ID", "id").column("REASON", "reason").column("BODY", "body");
        client.show(
                Call.get("sources", name, "dead-letters").query("limit", limit),
                answer -> letters.print(answer.path("items"), "dead letters"));
    }
}
