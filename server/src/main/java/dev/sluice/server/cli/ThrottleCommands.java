package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "throttle",
        synopsisSubcommandLabel = "COMMAND",
        description = "Limit how fast, and how many at once, steps may run.")
final class ThrottleCommands {
    @Command(description = "List the throttles that are set or in use.")
    void list(@Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("throttles"),
                "throttles",
                new Table()
                        .column("NAME", "name")
                        .column("LIMIT", ThrottleCommands::limitOf)
                        .column("RUNNING", "running")
                        .column("WAITING", "waiting"));
    }

    @Command(description = "Show a throttle, and what waits for it.")
    void show(@Parameters(paramLabel = "NAME", description = "The throttle.") String name, @Mixin Client client) {
        client.show(Call.get("throttles", name), throttle -> {
            new Table()
                    .column("Name", "name")
                    .column("Limit", ThrottleCommands::limitOf)
                    .column("Set at", "setAt")
                    .column("Set by", "setBy")
                    .column("Running", "running")
                    .column("Waiting", "waiting")
                    .column("Next at", "nextAt")
                    .printOne(throttle);
            if (!throttle.path("queues").isEmpty()) {
                Terminal.say("");
                new Table()
                        .column("FLOW", "flow")
                        .column("FOR", ThrottleCommands::takerOf)
                        .column("PRIORITY", "priority")
                        .column("WAITING", "waiting")
                        .column("SINCE", "since")
                        .print(throttle.path("queues"));
            }
        });
    }

    @Command(description = "Set a throttle on every node, at once. A limit that is not given is lifted.")
    void set(
            @Parameters(paramLabel = "NAME", description = "The throttle.") String name,
            @Option(names = "--rate", paramLabel = "RATE", description = "Such as 10/s, 600/min or 5/10s.") @Nullable
                    String rate,
            @Option(names = "--concurrent", paramLabel = "N", description = "How many may run at once; 0 holds all.")
                    @Nullable
                    Integer concurrent,
            @Mixin Client client) {
        client.show(
                Call.put("throttles", name).field("rate", rate).field("concurrent", concurrent),
                throttle -> Terminal.say("The throttle " + name + " allows " + limitOf(throttle) + "."));
    }

    @Command(description = "Lift a throttle's limits.")
    void delete(@Parameters(paramLabel = "NAME", description = "The throttle.") String name, @Mixin Client client) {
        client.show(
                Call.delete("throttles", name), answer -> Terminal.say("The throttle " + name + " no longer limits."));
    }

    private static String limitOf(JsonNode throttle) {
        String rate = Table.text(throttle.path("rate"));
        String concurrent = Table.text(throttle.path("concurrent"));
        if (concurrent.isEmpty()) {
            return rate.isEmpty() ? "not set" : rate;
        }
        return (rate.isEmpty() ? "" : rate + " and ") + concurrent + " at once";
    }

    private static String takerOf(JsonNode queue) {
        if (queue.hasNonNull("handler")) {
            return "handler " + queue.path("handler").asText();
        }
        return queue.hasNonNull("topic") ? "topic " + queue.path("topic").asText() : "http";
    }
}
