package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.decision.Rejections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "batch",
        synopsisSubcommandLabel = "COMMAND",
        description = "Do one operation to all the instances of a flow that match.")
final class BatchCommands {
    @Command(description = "Move each to another step. It leaves the one that --step names, or else its only wait.")
    void move(
            @Parameters(paramLabel = "STEP", description = "The step to enter.") String to,
            @Mixin Many many,
            @Mixin Values variables,
            @Mixin Client client) {
        many.run(
                client,
                batch("move").field("from", many.filters.step).field("to", to).field("variables", variables.toJson()));
    }

    @Command(description = "Skip the step that --step names, or else the only wait of each.")
    void skip(@Mixin Many many, @Mixin Values variables, @Mixin Client client) {
        many.run(client, batch("skip").field("step", many.filters.step).field("variables", variables.toJson()));
    }

    @Command(description = "Start a new instance in the place of each that has ended.")
    void restart(
            @Option(
                            names = "--at",
                            paramLabel = "STEP",
                            description = "At this step, with the variables that it had there.")
                    @Nullable
                    String at,
            @Mixin Many many,
            @Mixin Client client) {
        many.run(client, batch("restart").field("at", at));
    }

    @Command(description = "Cancel each.")
    void cancel(
            @Option(names = "--undo", description = "First take back what it has done.") boolean undo,
            @Mixin Many many,
            @Mixin Client client) {
        many.run(client, batch("cancel").field("undo", undo));
    }

    @Command(description = "Pause each.")
    void pause(@Mixin Many many, @Mixin Client client) {
        many.run(client, batch("pause"));
    }

    @Command(description = "Resume each.")
    void resume(@Mixin Many many, @Mixin Client client) {
        many.run(client, batch("resume"));
    }

    @Command(description = "Retry the open incidents of each.")
    void retry(@Mixin Many many, @Mixin Client client) {
        many.run(client, batch("retry"));
    }

    @Command(description = "Set and unset variables of each.")
    void set(
            @Mixin Values variables,
            @Option(names = "--unset", paramLabel = "NAME", description = "A variable to remove; may be repeated.")
                    @Nullable
                    List<String> unset,
            @Option(
                            names = "--recompute-waits",
                            description = "Have waiting steps compute their input, timers and event keys again.")
                    boolean recomputeWaits,
            @Mixin Many many,
            @Mixin Client client) {
        many.run(
                client,
                batch("set")
                        .field("set", variables.toJson())
                        .field("unset", unset)
                        .field("recomputeWaits", recomputeWaits));
    }

    @Command(description = "Cancel each and erase it, with its history.")
    void delete(@Mixin Many many, @Mixin Client client) {
        many.run(client, batch("delete"));
    }

    @Command(description = "List the batches of the last 30 days, newest first.")
    void list(
            @Option(names = "--flow", paramLabel = "FLOW", description = "Of this flow.") @Nullable String flow,
            @Mixin Listing listing,
            @Mixin Client client) {
        listing.show(
                client,
                Call.get("batches").query("flow", flow),
                "batches",
                new Table()
                        .column("ID", "id")
                        .column("FLOW", "flow")
                        .column("OPERATION", "operation")
                        .column("STATE", "state")
                        .column("TOTAL", "total")
                        .column("DONE", "done")
                        .column("BLOCKED", "blocked")
                        .column("STARTED", "startedAt")
                        .column("BY", "startedBy"));
    }

    @Command(description = "Show how far a batch has come.")
    void show(@Mixin Id batch, @Mixin Client client) {
        client.show(Call.get("batches", batch.id), BatchCommands::print);
    }

    @Command(description = "Have a batch change no further instance.")
    void stop(@Mixin Id batch, @Mixin Client client) {
        client.show(Call.post("batches", batch.id, "stop"), BatchCommands::print);
    }

    static final class Id {
        @Parameters(index = "0", paramLabel = "ID", description = "The batch's id.")
        String id = "";
    }

    /** What all operations share. */
    static final class Many {
        @Mixin
        InstanceFilters filters = new InstanceFilters();

        @Option(names = "--dry-run", description = "Show what it would do, and change nothing.")
        boolean dryRun;

        @Option(names = "--no-wait", description = "Return at once, while the batch goes on.")
        boolean noWait;

        void run(Client client, Call call) {
            if (filters.flow == null) {
                throw Rejections.badRequest("A batch needs --flow");
            }
            Map<String, @Nullable Object> search = new LinkedHashMap<>();
            filters.forEach(search::put);
            JsonNode batch = client.send(call.field("instances", search).query("dryRun", dryRun));
            client.show(noWait || !isRunning(batch) ? batch : follow(client, batch), BatchCommands::print);
        }
    }

    private static Call batch(String operation) {
        return Call.post("batches").field("do", operation);
    }

    private static JsonNode follow(Client client, JsonNode begun) {
        String id = begun.path("id").asText();
        Terminal.complain("It goes on without this command. To stop it: sluice batch stop " + id);
        ProgressBar bar = new ProgressBar();
        JsonNode batch = begun;
        while (isRunning(batch)) {
            bar.showAndWait(
                    batch.path("done").asLong() + batch.path("blocked").asLong(),
                    batch.path("total").asLong(),
                    Publishing.progress(batch));
            batch = client.send(Call.get("batches", id));
        }
        bar.end(Publishing.progress(batch));
        return batch;
    }

    private static boolean isRunning(JsonNode batch) {
        return batch.path("state").asText().equals("running");
    }

    private static void print(JsonNode batch) {
        boolean dryRun = batch.path("dryRun").asBoolean();
        new Table()
                .column("Batch", "id")
                .column("Flow", "flow")
                .column("Operation", "operation")
                .column("State", "state")
                .column("Stopped by", "stoppedBy")
                .column("Instances", "total")
                .column(dryRun ? "Would change" : "Changed", "done")
                .column("Blocked", "blocked")
                .printOne(batch);
        Publishing.printReasons(batch.path("details"));
        if (dryRun) {
            Terminal.say(Publishing.DRY_RUN);
        }
    }
}
