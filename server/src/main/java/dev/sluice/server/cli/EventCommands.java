package dev.sluice.server.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "event", synopsisSubcommandLabel = "COMMAND", description = "Send events.")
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
                .field("data", event.data == null ? null : Values.json("--data", event.data));
        client.show(
                call,
                receipt -> Terminal.say("Event " + receipt.path("id").asText()
                        + (receipt.path("duplicate").asBoolean() ? " had been accepted before." : " is accepted.")));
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

        @Option(names = "--instance", paramLabel = "ID", description = "Send it to this instance alone.")
        @Nullable
        String instance;
    }
}
