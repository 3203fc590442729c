package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.Wire;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "instance", synopsisSubcommandLabel = "COMMAND", description = "Start, find and repair instances.")
final class InstanceCommands {
    @Command(description = "Start an instance of a flow.")
    void start(
            @Mixin FlowCommands.FlowKey flow,
            @Option(
                            names = "--id",
                            paramLabel = "ID",
                            description = "The instance's id, which makes the command safe to repeat.")
                    @Nullable
                    String id,
            @Option(names = "--business-key", paramLabel = "KEY", description = "The key that events find it by.")
                    @Nullable
                    String businessKey,
            @Option(names = "--at", paramLabel = "STEP", description = "Start at this step.") @Nullable String at,
            @Option(names = "--since", paramLabel = "TIME", description = "As if it had waited there since then.")
                    @Nullable
                    String since,
            @Option(names = "--by-hand", description = "Only if the variables fit the flow's form.") boolean byHand,
            @Mixin Values variables,
            @Mixin Waiting waiting,
            @Mixin Client client) {
        client.show(
                Call.post("flows", flow.key, "instances")
                        .field("at", at)
                        .field("since", since)
                        .query("wait", waiting.atMost)
                        .field("id", id)
                        .field("businessKey", businessKey)
                        .field("byHand", byHand ? true : null)
                        .field("variables", variables.toJson()),
                InstanceCommands::print);
    }

    @Command(description = "List instances, newest first, finished ones too.")
    void list(@Mixin InstanceFilters filters, @Mixin Values variables, @Mixin Listing listing, @Mixin Client client) {
        Call search = Call.post("search", "instances").field("variables", variables.toJson());
        filters.forEach(search::field);
        listing.show(
                client,
                search,
                "instances",
                new Table()
                        .column("ID", "id")
                        .column("FLOW", "flow")
                        .column("VERSION", "version")
                        .column("BUSINESS KEY", "businessKey")
                        .column("STATE", InstanceCommands::stateOf)
                        .column("STARTED", "startedAt")
                        .column(
                                "WAITING AT",
                                row -> names(Stream.concat(
                                        row.path("waits").valueStream().map(wait -> wait.path("step")),
                                        row.path("heldAt").valueStream()))));
    }

    @Command(description = "Show an instance, its variables and what it waits for.")
    void show(@Mixin Id instance, @Mixin Waiting waiting, @Mixin Client client) {
        client.show(Call.get("instances", instance.id).query("wait", waiting.atMost), InstanceCommands::print);
    }

    @Command(description = "Show an instance's whole history.")
    void history(@Mixin Id instance, @Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("instances", instance.id, "history"),
                "history",
                new Table()
                        .column("TIME", "time")
                        .column("TYPE", "type")
                        .column("STEP", "step")
                        .column("DATA", row -> row.path("data").isEmpty() ? "" : Table.text(row.path("data"))));
    }

    @Command(description = "Hold an instance's work.")
    void pause(@Mixin Id instance, @Mixin Client client) {
        client.show(Call.post("instances", instance.id, "pause"), InstanceCommands::printState);
    }

    @Command(description = "Let a paused instance go on.")
    void resume(@Mixin Id instance, @Mixin Client client) {
        client.show(Call.post("instances", instance.id, "resume"), InstanceCommands::printState);
    }

    @Command(description = "End an instance and those that it called.")
    void cancel(
            @Mixin Id instance,
            @Option(names = "--undo", description = "First take back what it has done.") boolean undo,
            @Mixin Client client) {
        client.show(
                Call.post("instances", instance.id, "cancel").field("undo", undo ? true : null),
                InstanceCommands::printState);
    }

    @Command(description = "Cancel an instance and erase it, with its history.")
    void delete(@Mixin Id instance, @Mixin Client client) {
        client.show(Call.delete("instances", instance.id), done -> Terminal.say(instance.id + " is deleted."));
    }

    @Command(description = "Set and unset an instance's variables.")
    void set(
            @Mixin Id instance,
            @Mixin Values variables,
            @Option(names = "--unset", paramLabel = "NAME", description = "A variable to remove; may be repeated.")
                    @Nullable
                    List<String> unset,
            @Option(
                            names = "--expect",
                            paramLabel = "JSON",
                            description = "Only if the variables in this object still have these values.")
                    @Nullable
                    String expected,
            @Option(
                            names = "--recompute-waits",
                            description = "Have waiting steps compute their input, timers and event keys again.")
                    boolean recomputeWaits,
            @Mixin Client client) {
        client.show(
                Call.patch("instances", instance.id, "variables")
                        .field("set", variables.toJson())
                        .field("unset", unset)
                        .field("expect", expected == null ? null : Values.json("--expect", expected))
                        .field("recomputeWaits", recomputeWaits),
                InstanceCommands::print);
    }

    @Command(description = "End a wait, with its incident, and enter another step.")
    void move(
            @Mixin Id instance,
            @Parameters(index = "1", paramLabel = "STEP", description = "The step to enter.") String to,
            @Option(
                            names = "--from",
                            paramLabel = "STEP",
                            description = "The step or the wait's id, if it has several waits.")
                    @Nullable
                    String from,
            @Mixin Values variables,
            @Mixin Client client) {
        client.show(
                Call.post("instances", instance.id, "move")
                        .field("from", from)
                        .field("to", to)
                        .field("variables", variables.toJson()),
                InstanceCommands::print);
    }

    @Command(description = "End a step, and go on to its next.")
    void skip(
            @Mixin Id instance,
            @Parameters(
                            index = "1",
                            arity = "0..1",
                            paramLabel = "STEP",
                            description = "The step or the wait's id, if it has several waits.")
                    @Nullable
                    String step,
            @Mixin Values variables,
            @Mixin Client client) {
        client.show(
                Call.post("instances", instance.id, "skip").field("step", step).field("variables", variables.toJson()),
                InstanceCommands::print);
    }

    @Command(description = "Start a new instance in the place of one that has ended.")
    void restart(
            @Mixin Id instance,
            @Option(
                            names = "--at",
                            paramLabel = "STEP",
                            description = "At this step, with the variables that it had there.")
                    @Nullable
                    String at,
            @Mixin Client client) {
        client.show(Call.post("instances", instance.id, "restart").field("at", at), InstanceCommands::print);
    }

    @Command(name = "move-timer", description = "Move a waiting timer.")
    void moveTimer(
            @Mixin Id instance,
            @Parameters(index = "1", paramLabel = "TIMER", description = "The timer's id, from 'instance show'.")
                    String timer,
            @Parameters(
                            index = "2",
                            paramLabel = "TIME",
                            description = "An ISO date or date-time; in UTC if it has no offset.")
                    String dueAt,
            @Mixin Client client) {
        client.show(
                Call.patch("instances", instance.id, "timers", timer).field("dueAt", dueAt), InstanceCommands::print);
    }

    static final class Waiting {
        @Option(
                names = "--wait",
                paramLabel = "DURATION",
                description = "Show it once it has ended, or this long has passed; at most 5m.")
        @Nullable
        String atMost;
    }

    static final class Id {
        @Parameters(index = "0", paramLabel = "ID", description = "The instance's id.")
        String id = "";
    }

    private static String stateOf(JsonNode instance) {
        return instance.path("state").asText()
                + (instance.path("heldAt").isEmpty() ? "" : ", held")
                + (instance.path("hasIncident").asBoolean() ? ", incident" : "");
    }

    private static String names(Stream<JsonNode> steps) {
        return steps.map(JsonNode::asText).distinct().collect(Collectors.joining(", "));
    }

    private static void printState(JsonNode instance) {
        Terminal.say(
                instance.path("id").asText() + " is " + instance.path("state").asText() + ".");
    }

    private static void print(JsonNode instance) {
        new Table()
                .column("Instance", "id")
                .column("Flow", "flow")
                .column("Version", "version")
                .column("Business key", "businessKey")
                .column("State", "state")
                .column("Held at", row -> names(row.path("heldAt").valueStream()))
                .column("Error", "error")
                .column("Called by", "parentId")
                .column("Restart of", "restartOf")
                .column("Restarted as", "restartedAs")
                .column("Started", "startedAt")
                .column("Ended", "endedAt")
                .printOne(instance);
        if (!instance.path("variables").isEmpty()) {
            Terminal.say("");
            Terminal.say("Variables:");
            instance.path("variables")
                    .forEachEntry((name, value) -> Terminal.say("  " + name + " = " + Wire.write(value)));
        }
        instance.path("waits").forEach(InstanceCommands::printWait);
    }

    private static void printWait(JsonNode wait) {
        Terminal.say("");
        Terminal.say("At " + wait.path("step").asText() + " since "
                + wait.path("since").asText() + ": " + wait.path("reason").asText());
        Terminal.say((wait.hasNonNull("taskId") ? "  task " : "  wait ")
                + wait.path("id").asText());
        if (wait.hasNonNull("incidentId")) {
            Terminal.say("  incident " + wait.path("incidentId").asText());
        }
        for (JsonNode event : wait.path("events")) {
            Terminal.say("  event " + event.path("type").asText()
                    + (event.hasNonNull("key")
                            ? " with key " + event.path("key").asText()
                            : " sent to this instance"));
        }
        for (JsonNode timer : wait.path("timers")) {
            String name = timer.hasNonNull("catch") ? timer.path("catch").asText() + " " : "";
            Terminal.say("  timer " + name + "due " + timer.path("dueAt").asText() + " (id "
                    + timer.path("id").asText() + ")");
        }
    }
}
