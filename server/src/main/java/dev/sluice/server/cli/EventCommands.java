package dev.sluice.server.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "event", synopsisSubcommandLabel = "COMMAND", description = "Send events, and see those that are kept.")
final class EventCommands {
    @Command(description = "Offer an event to every flow, or send it to one instance.")
    void send(
            @Parameters(paramLabel = "TYPE", description = "The event's type.") String type,
            @Mixin Details event,
            @Mixin Client client) {
        Call call = event.instance == null ? Call.post("events") : Call.post("instances", event.instance, "events");
        call.field("type", type)
                .field("key", event.key)
                .field("id", event.id)
                .field("ttl", event.ttl)
                .field("broadcast", event.broadcast ? true : null)
                .field("data", event.data == null ? null : Values.json("--data", event.data));
        client.show(
                call,
                receipt -> Terminal.say("Event " + receipt.path("id").asText()
                        + wordsFor(receipt.path("outcome").asText())));
    }

    @Command(description = "List the events that flows keep for waits to come, or those that one instance keeps.")
    void kept(
            @Option(names = "--flow", paramLabel = "FLOW", description = "Kept by this flow.") @Nullable String flow,
            @Option(names = "--instance", paramLabel = "ID", description = "Sent to this instance alone.") @Nullable
                    String instance,
            @Option(names = "--type", paramLabel = "TYPE", description = "Of this type.") @Nullable String type,
            @Option(names = "--key", paramLabel = "KEY", description = "With this key.") @Nullable String key,
            @Mixin Listing listing,
            @Mixin Client client) {
        listing.show(
                client,
                Call.get("kept-events")
                        .query("flow", flow)
                        .query("instance", instance)
                        .query("type", type)
                        .query("key", key),
                "kept events",
                new Table()
                        .column("ID", "id")
                        .column("FLOW", "flow")
                        .column("TYPE", "type")
                        .column("KEY", "key")
                        .column("ACCEPTED", "acceptedAt")
                        .column("EXPIRES", "expiresAt"));
    }

    @Command(description = "Withdraw a kept event, so that no wait takes it.")
    void withdraw(
            @Parameters(paramLabel = "ID", description = "Its id, from 'event kept'.") String id,
            @Mixin Client client) {
        client.show(Call.delete("kept-events", id), done -> Terminal.say("The event is withdrawn."));
    }

    private static String wordsFor(String outcome) {
        return switch (outcome) {
            case "duplicate" -> " had been accepted before.";
            case "kept" -> " is accepted. Nothing waits for it yet, so it is kept.";
            case "broadcast" -> " is accepted, and goes to all that wait for it.";
            case "dropped" -> " is accepted. A stopped flow has dropped it.";
            case "unwanted" -> " is accepted. Nothing takes it, so it is gone.";
            default -> " is accepted.";
        };
    }

    static final class Details {
        @Option(names = "--key", paramLabel = "KEY", description = "The key that a wait knows it by.")
        @Nullable
        String key;

        @Option(
                names = "--data",
                paramLabel = "JSON",
                description = "Its data as JSON, or @FILE, or @- for standard input.")
        @Nullable
        String data;

        @Option(names = "--id", paramLabel = "ID", description = "An id, which makes the command safe to repeat.")
        @Nullable
        String id;

        @Option(
                names = "--ttl",
                paramLabel = "DURATION",
                description = "How long it is kept for a wait to come (default: 1h).")
        @Nullable
        String ttl;

        @Option(
                names = "--broadcast",
                description = "Send it to every open wait and every trigger of its type, and do not keep it.")
        boolean broadcast;

        @Option(names = "--instance", paramLabel = "ID", description = "Send it to this instance alone.")
        @Nullable
        String instance;
    }
}
