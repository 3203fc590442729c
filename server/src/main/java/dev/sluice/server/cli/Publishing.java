package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.InFlight;
import dev.sluice.server.wire.Wire;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a publish, and what is shown of it. */
final class Publishing {
    static final String DRY_RUN = "This was a dry run: nothing has changed.";

    @Option(
            names = "--in-flight",
            paramLabel = "keep|retime|migrate",
            description =
                    "What happens to instances of earlier versions: nothing (the default), they take the new times, or"
                            + " they move to the new version.")
    InFlight inFlight = InFlight.KEEP;

    @Option(
            names = "--dry-run",
            description = "Show the changes and what they would do to instances, and change nothing.")
    boolean dryRun;

    @Option(
            names = "--if-version",
            paramLabel = "VERSION",
            description = "Go on only if this is still the current version; 0 for a new flow.")
    @Nullable
    Integer ifVersion;

    @Option(names = "--no-wait", description = "Return at once, while the rollout goes on.")
    boolean noWait;

    void run(Client client, Call call) {
        call.query("inFlight", inFlight).query("ifVersion", ifVersion);
        JsonNode answer = dryRun ? preview(client, call) : client.send(call);
        client.show(answer, dryRun ? this::printPreview : Publishing::printPublication);
        warn(client, answer, "");
        if (!dryRun && !noWait && inFlight != InFlight.KEEP) {
            follow(client, answer.path("key").asText());
        }
    }

    /** Makes the call as a dry run, and follows one that goes on in the background to its end. */
    JsonNode preview(Client client, Call call) {
        JsonNode preview = client.send(call.query("dryRun", true).header("Prefer", "respond-async"));
        if (preview.hasNonNull("progress")) {
            ProgressBar bar = new ProgressBar();
            for (JsonNode progress = preview.path("progress");
                    progress.isObject();
                    progress = preview.path("progress")) {
                bar.showAndWait(
                        progress.path("examined").asLong(),
                        progress.path("total").asLong(),
                        progress.path("examined") + "/" + progress.path("total") + " instances examined");
                preview = client.send(Call.get(
                        "flows",
                        progress.path("flow").asText(),
                        "previews",
                        progress.path("id").asText()));
            }
            bar.end("all instances examined");
        }
        return preview;
    }

    static void warn(Client client, JsonNode answer, String prefix) {
        if (!client.json) {
            answer.path("warnings")
                    .forEach(warning -> Terminal.complain(
                            "Warning: " + prefix + warning.path("path").asText() + ": "
                                    + warning.path("message").asText()));
        }
    }

    static void printChanges(JsonNode changes) {
        if (changes.isEmpty()) {
            Terminal.say("No changes.");
        }
        for (JsonNode change : changes) {
            String path = change.path("path").asText();
            String before = Wire.write(change.path("before"));
            String after = Wire.write(change.path("after"));
            Terminal.say(
                    switch (change.path("kind").asText()) {
                        case "added" -> "+ " + path + ": " + after;
                        case "removed" -> "- " + path + ": " + before;
                        default -> "~ " + path + ": " + before + " -> " + after;
                    });
        }
    }

    static String progress(JsonNode rollout) {
        long blocked = rollout.path("blocked").asLong();
        return rollout.path("done") + "/" + rollout.path("total") + " instances"
                + (blocked > 0 ? ", " + blocked + " blocked" : "");
    }

    static void printPublication(JsonNode publication) {
        String key = publication.path("key").asText();
        JsonNode version = publication.path("version");
        Terminal.say(
                publication.path("added").asBoolean()
                        ? "Published " + key + " as version " + version + "."
                        : key + " is unchanged, at version " + version + ".");
    }

    private void printPreview(JsonNode preview) {
        printEffects(preview);
        Terminal.say(DRY_RUN);
    }

    void printEffects(JsonNode preview) {
        printChanges(preview.path("changes"));
        Terminal.say("");
        if (inFlight == InFlight.KEEP) {
            Terminal.say(
                    "Instances in flight would stay as they are. To change them, add --in-flight retime or migrate.");
        } else {
            new Table()
                    .column("Instances affected", "instances")
                    .column("Timers later", "later")
                    .column("Timers earlier", "earlier")
                    .column("Of those, due at once", "dueNow")
                    .column("Instances blocked", "blocked")
                    .printOne(preview.path("impact"));
        }
        printReasons(preview.path("details"));
    }

    static void printReasons(JsonNode details) {
        for (JsonNode detail : details) {
            String samples =
                    detail.path("sampleIds").valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
            Terminal.say("  " + detail.path("instances") + ": "
                    + detail.path("reason").asText() + " (such as " + samples + ")");
        }
    }

    static void follow(Client client, String key) {
        JsonNode rollout = client.send(Call.get("flows", key)).path("rollout");
        ProgressBar bar = new ProgressBar();
        while (isRunning(rollout)) {
            bar.showAndWait(rollout.path("done").asLong(), rollout.path("total").asLong(), progress(rollout));
            rollout = client.send(Call.get("flows", key)).path("rollout");
        }
        if (!rollout.isObject()) {
            return;
        }
        bar.end(progress(rollout));
        if (!client.json) {
            Terminal.say("Rollout done: " + progress(rollout) + "."
                    + (rollout.path("blocked").asLong() > 0 ? " See 'sluice flow blocked " + key + "'." : ""));
        }
    }

    private static boolean isRunning(JsonNode rollout) {
        return rollout.path("state").asText().equals("running");
    }
}
