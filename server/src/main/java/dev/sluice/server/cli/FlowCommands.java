package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.server.wire.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "flow", synopsisSubcommandLabel = "COMMAND", description = "Publish, inspect, stop and start flows.")
final class FlowCommands {
    @Command(
            description = "Make a file the flow's current version, and follow the rollout. Of a folder, check all files"
                    + " first, and publish in a safe order.")
    void publish(
            @Parameters(paramLabel = "FILE", description = "A flow file, a folder of them, or - for standard input.")
                    String file,
            @Mixin Publishing publishing,
            @Mixin Client client) {
        if (!file.isEmpty() && !file.equals("-") && Files.isDirectory(Path.of(file))) {
            FolderPublish.run(Path.of(file), publishing, client);
        } else {
            publishing.run(client, Call.post("flows").file(Values.file(file)));
        }
    }

    @Command(
            description = "Say what a file would have done to the instances that have already run. It changes nothing.")
    int rehearse(
            @Parameters(paramLabel = "FILE", description = "A flow file, or - for standard input.") String file,
            @Mixin Rehearsing rehearsing,
            @Mixin Client client) {
        return rehearsing.run(client, Values.file(file));
    }

    @Command(description = "Say where the server differs from the files, and then exit with 4.")
    int check(
            @Parameters(paramLabel = "FOLDER", description = "A folder of flow files, or one file.") Path folder,
            @Option(names = "--strict", description = "Also count the server's flows that have no file.")
                    boolean strict,
            @Mixin Client client) {
        return FolderCheck.run(folder, strict, client);
    }

    @Command(description = "Write the current versions into a folder.")
    void export(
            @Parameters(index = "0", paramLabel = "FOLDER", description = "Where to write.") Path folder,
            @Parameters(
                            index = "1..*",
                            arity = "0..*",
                            paramLabel = "FLOW",
                            description = "Which flows (default: all).")
                    @Nullable
                    List<String> keys,
            @Option(names = "--overwrite", description = "Replace files that differ, and lose their comments.")
                    boolean overwrite,
            @Mixin Client client) {
        FolderExport.run(folder, keys == null ? List.of() : keys, overwrite, client);
    }

    @Command(description = "Publish an earlier version's content under a new number.")
    void rollback(
            @Mixin FlowKey flow,
            @Parameters(index = "1", paramLabel = "VERSION", description = "The version to go back to.") int version,
            @Mixin Publishing publishing,
            @Mixin Client client) {
        publishing.run(client, Call.post("flows", flow.key, "rollback").field("version", version));
    }

    @Command(description = "List the flows.")
    void list(@Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("flows"),
                "flows",
                new Table()
                        .column("KEY", "key")
                        .column("VERSION", "version")
                        .column("STATE", "state")
                        .column("ROLLOUT", FlowCommands::rollout)
                        .column("NAME", "name"));
    }

    @Command(description = "Show a flow's state, rollout and counts.")
    void show(@Mixin FlowKey flow, @Mixin Client client) {
        client.show(Call.get("flows", flow.key), found -> {
            JsonNode metrics = client.send(Call.get("flows", flow.key, "metrics"));
            new Table()
                    .column("Flow", "key")
                    .column("Name", "name")
                    .column("Version", "version")
                    .column("State", "state")
                    .column("Stopped at", "stoppedAt")
                    .column("Stopped by", "stoppedBy")
                    .column("Rollout", FlowCommands::rollout)
                    .column(
                            "Instances",
                            row -> Stream.of("active", "completed", "cancelled", "failed")
                                    .map(state -> metrics.path(state) + " " + state)
                                    .collect(Collectors.joining(", ")))
                    .column(
                            "Open incidents",
                            row -> metrics.path("openIncidents").asText())
                    .printOne(found);
            printSteps(metrics.path("steps"));
        });
    }

    @Command(description = "Stop all work of a flow. Events and completions are still accepted.")
    void stop(@Mixin FlowKey flow, @Mixin Client client) {
        client.show(Call.post("flows", flow.key, "stop"), FlowCommands::printState);
    }

    @Command(description = "Let a stopped flow's held work and overdue timers run.")
    void start(@Mixin FlowKey flow, @Mixin Client client) {
        client.show(Call.post("flows", flow.key, "start"), FlowCommands::printState);
    }

    @Command(description = "Remove a flow, so that its key can be published afresh.")
    void delete(
            @Mixin FlowKey flow,
            @Option(names = "--erase-instances", description = "Erase its instances too, with their history.")
                    boolean eraseInstances,
            @Mixin Client client) {
        client.show(
                Call.delete("flows", flow.key).query("eraseInstances", eraseInstances),
                done -> Terminal.say(flow.key + " is deleted."));
    }

    @Command(description = "List a flow's versions, oldest first.")
    void versions(@Mixin FlowKey flow, @Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("flows", flow.key, "versions"),
                "versions",
                new Table()
                        .column("VERSION", "version")
                        .column("PUBLISHED", "publishedAt")
                        .column("BY", "publishedBy"));
    }

    @Command(description = "Show what differs between two versions.")
    void diff(
            @Mixin FlowKey flow,
            @Option(names = "--from", paramLabel = "VERSION", description = "Default: the one before --to.") @Nullable
                    Integer from,
            @Option(names = "--to", paramLabel = "VERSION", description = "Default: the current one.") @Nullable
                    Integer to,
            @Mixin Client client) {
        client.show(
                Call.get("flows", flow.key, "difference").query("from", from).query("to", to),
                difference -> Publishing.printChanges(difference.path("changes")));
    }

    @Command(description = "List the instances that the latest rollout could not move or re-time.")
    void blocked(@Mixin FlowKey flow, @Mixin Listing listing, @Mixin Client client) {
        listing.show(
                client,
                Call.get("flows", flow.key, "blocked"),
                "blocked instances",
                new Table()
                        .column("INSTANCE", "instanceId")
                        .column("VERSION", "version")
                        .column("REASON", "reason"));
    }

    static final class FlowKey {
        @Parameters(index = "0", paramLabel = "FLOW", description = "The flow's key.")
        String key = "";
    }

    private static void printState(JsonNode flow) {
        Terminal.say(flow.path("key").asText() + " is " + flow.path("state").asText() + ".");
    }

    private static void printSteps(JsonNode steps) {
        ArrayNode rows = Wire.MAPPER.createArrayNode();
        steps.forEachEntry(
                (step, counts) -> counts.forEachEntry(rows.addObject().put("step", step)::set));
        if (!rows.isEmpty()) {
            Terminal.say("");
            new Table()
                    .column("STEP", "step")
                    .column("ACTIVE", "active")
                    .column("FINISHED", "finished")
                    .column("OPEN INCIDENTS", "openIncidents")
                    .print(rows);
        }
    }

    private static String rollout(JsonNode flow) {
        JsonNode rollout = flow.path("rollout");
        return rollout.isObject()
                ? rollout.path("inFlight").asText() + " "
                        + rollout.path("state").asText() + ", " + Publishing.progress(rollout)
                : "";
    }

    @Command(description = "Show how many instances a stop or a pause holds, and where.")
    void held(@Mixin FlowKey flow, @Mixin Client client) {
        client.show(Call.get("flows", flow.key, "held"), held -> {
            Terminal.say("Held instances: " + held.path("instances") + ". Timers that a start would fire at once: "
                    + held.path("overdueTimers") + ".");
            if (held.path("examined").asLong() < held.path("instances").asLong()) {
                Terminal.say("The timers and steps are those of the newest " + held.path("examined") + ".");
            }
            Table.align(held.path("steps")
                    .propertyStream()
                    .map(step ->
                            List.of("  at " + step.getKey(), step.getValue().asText()))
                    .toList());
        });
    }
}
