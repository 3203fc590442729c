package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.internal.format.FlowReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a rehearsal, and what is shown of it. */
final class Rehearsing {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "How many of the latest instances to take (default: 1000).")
    @Nullable
    Integer limit;

    @Option(
            names = "--instances",
            paramLabel = "JSON",
            description = "Conditions on them, as in a search, such as {\"live\": false}; or @FILE.")
    @Nullable
    String conditions;

    @Option(names = "--show", paramLabel = "ID", description = "Also show this instance's two paths.")
    @Nullable
    String shown;

    @Option(names = "--expect-same", description = "Exit with 1 if any instance would have gone differently.")
    boolean expectsSame;

    int run(Client client, FlowFile file) {
        String key = new FlowReader(FlowFolder.GENEROUS)
                .read(file.content(), file.name())
                .key();
        JsonNode rehearsal = client.send(Call.post("flows", key, "rehearsals")
                .field("flow", new String(file.content(), StandardCharsets.UTF_8))
                .field("instances", conditions == null ? null : Values.json("--instances", conditions))
                .field("limit", limit));
        String id = rehearsal.path("id").asText();
        while (rehearsal.path("state").asText().equals("running")) {
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            rehearsal = client.send(Call.get("flows", key, "rehearsals", id));
        }
        client.show(rehearsal, Rehearsing::print);
        if (shown != null) {
            client.show(Call.get("flows", key, "rehearsals", id, "instances", shown), Rehearsing::printPaths);
        }
        return expectsSame && rehearsal.path("different").asLong() > 0 ? SluiceCommand.REFUSED : 0;
    }

    private static void print(JsonNode rehearsal) {
        Terminal.say(rehearsal.path("summary").asText());
        Terminal.say(rehearsal.path("same") + " same, " + rehearsal.path("different") + " different, "
                + rehearsal.path("unknown") + " unknown.");
        printGroups(rehearsal.path("differences"), "DIFFERENT", "FIRST DIFFERENCE", Rehearsing::describe);
        printGroups(
                rehearsal.path("unknowns"),
                "UNKNOWN",
                "REASON",
                group -> explain(group.path("reason").asText()));
    }

    private static void printGroups(JsonNode groups, String count, String what, Function<JsonNode, String> describe) {
        if (!groups.isEmpty()) {
            Terminal.say("");
            new Table()
                    .column(count, "count")
                    .column("AT STEP", "step")
                    .column(what, describe)
                    .column("SUCH AS", group -> group.path("sampleIds").path(0).asText())
                    .print(groups);
        }
    }

    private static String describe(JsonNode difference) {
        return switch (difference.path("kind").asText()) {
            case "value" -> "another value of " + difference.path("variable").asText();
            case "input" -> "another input";
            default ->
                difference.path("was").asText("nothing") + " -> "
                        + difference.path("now").asText("nothing");
        };
    }

    private static String explain(String reason) {
        return switch (reason) {
            case "not_yet" -> "it depends on what has not happened yet";
            case "not_recorded" -> "it needs an outcome or events that are not on record";
            case "no_history" -> "its history is from 0.1.0, or was kept at the level outcome";
            default -> "it is too long to follow";
        };
    }

    private static void printPaths(JsonNode instance) {
        Terminal.say("");
        Terminal.say("Instance " + instance.path("id").asText() + " is "
                + instance.path("verdict").asText() + ".");
        JsonNode difference = instance.path("difference");
        if (difference.isObject()) {
            Terminal.say("At " + difference.path("step").asText("its start") + ": " + difference.path("was") + " -> "
                    + difference.path("now"));
        }
        JsonNode was = instance.path("was").path("steps");
        JsonNode now = instance.path("now").path("steps");
        Table.align(IntStream.range(-1, Math.max(was.size(), now.size()))
                .mapToObj(row ->
                        row < 0 ? List.of("WAS", "WOULD HAVE BEEN") : List.of(stop(was.path(row)), stop(now.path(row))))
                .toList());
    }

    private static String stop(JsonNode stop) {
        return stop.isObject()
                ? (stop.path("differs").asBoolean() ? "* " : "  ")
                        + stop.path("at").asText() + " " + stop.path("step").asText()
                : "";
    }
}
