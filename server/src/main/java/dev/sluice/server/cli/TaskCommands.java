package dev.sluice.server.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "task",
        synopsisSubcommandLabel = "COMMAND",
        description = "Find and answer the tasks of people and workers.")
final class TaskCommands {
    @Command(description = "List the tasks that are waiting, oldest first.")
    void list(
            @Mixin Where where,
            @Option(names = "--topic", paramLabel = "TOPIC", description = "For workers of this topic.") @Nullable
                    String topic,
            @Option(names = "--for-people", description = "Without a topic.") boolean forPeople,
            @Option(names = "--assignee", paramLabel = "NAME", description = "Assigned to this person.") @Nullable
                    String assignee,
            @Mixin Listing listing,
            @Mixin Client client) {
        listing.show(
                client,
                where.narrow(Call.get("tasks"))
                        .query("topic", topic)
                        .query("forPeople", forPeople)
                        .query("assignee", assignee),
                "tasks",
                new Table()
                        .column("ID", "id")
                        .column("FLOW", "flow")
                        .column("STEP", "step")
                        .column("INSTANCE", "instanceId")
                        .column("TOPIC", "topic")
                        .column(
                                "HELD BY",
                                task -> Table.text(task.path(task.hasNonNull("assignee") ? "assignee" : "worker")))
                        .column("CREATED", "createdAt"));
    }

    @Command(description = "Show a task with its input.")
    void show(@Mixin Id task, @Mixin Client client) {
        client.show(
                Call.get("tasks", task.id),
                new Table()
                        .column("Task", "id")
                        .column("Flow", "flow")
                        .column("Step", "step")
                        .column("Instance", "instanceId")
                        .column("Topic", "topic")
                        .column("Assignee", "assignee")
                        .column("Worker", "worker")
                        .column("Created", "createdAt")
                        .column("Input", "input")::printOne);
    }

    @Command(description = "Complete a task.")
    void complete(@Mixin Id task, @Mixin Values variables, @Mixin LeaseToken lease, @Mixin Client client) {
        client.show(
                Call.post("tasks", task.id, "complete")
                        .field("token", lease.token)
                        .field("variables", variables.toJson()),
                done -> Terminal.say(task.id + " is completed."));
    }

    @Command(description = "Record a failed attempt, or raise a business error.")
    void fail(
            @Mixin Id task,
            @Option(names = "--message", paramLabel = "TEXT", description = "What went wrong.") @Nullable
                    String message,
            @Option(names = "--error", paramLabel = "CODE", description = "A business error, for the step's catches.")
                    @Nullable
                    String error,
            @Mixin LeaseToken lease,
            @Mixin Client client) {
        client.show(
                Call.post("tasks", task.id, "fail")
                        .field("token", lease.token)
                        .field("message", message)
                        .field("error", error),
                done -> Terminal.say("The failure of " + task.id + " is recorded."));
    }

    @Command(description = "Assign a person's task, unless someone else has it.")
    void claim(
            @Mixin Id task,
            @Option(names = "--assignee", paramLabel = "NAME", description = "Default: the author.") @Nullable
                    String assignee,
            @Mixin Client client) {
        client.show(
                Call.post("tasks", task.id, "claim").field("assignee", assignee == null ? client.author : assignee),
                claimed -> Terminal.say(
                        task.id + " is assigned to " + claimed.path("assignee").asText() + "."));
    }

    @Command(description = "Take a person's task from its assignee.")
    void unclaim(@Mixin Id task, @Mixin Client client) {
        client.show(Call.post("tasks", task.id, "unclaim"), free -> Terminal.say(task.id + " has no assignee."));
    }

    static final class Id {
        @Parameters(index = "0", paramLabel = "ID", description = "The task's id.")
        String id = "";
    }

    static final class LeaseToken {
        @Option(
                names = "--lease-token",
                paramLabel = "TOKEN",
                description = "The token that a worker's task was fetched with.")
        @Nullable
        String token;
    }
}
