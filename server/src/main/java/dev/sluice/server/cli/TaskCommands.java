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
    @Command(description = "List the tasks that are waiting: those with a due time first, and then the oldest.")
    void list(
            @Mixin Where where,
            @Option(names = "--topic", paramLabel = "TOPIC", description = "For workers of this topic.") @Nullable
                    String topic,
            @Option(names = "--for-people", description = "Without a topic.") boolean forPeople,
            @Option(names = "--assignee", paramLabel = "NAME", description = "Assigned to this person.") @Nullable
                    String assignee,
            @Option(names = "--unclaimed", description = "Of people, and not assigned.") boolean unclaimed,
            @Option(
                            names = "--answerable",
                            description = "Your inbox: yours, and the unclaimed ones that you may answer.")
                    boolean answerable,
            @Option(
                            names = "--search",
                            paramLabel = "WORDS",
                            description = "In its name, description, business key or input.")
                    @Nullable
                    String search,
            @Mixin Listing listing,
            @Mixin Client client) {
        listing.show(
                client,
                where.narrow(Call.get("tasks"))
                        .query("topic", topic)
                        .query("forPeople", forPeople)
                        .query("assignee", assignee)
                        .query("unclaimed", unclaimed ? true : null)
                        .query("answerable", answerable ? true : null)
                        .query("search", search),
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
                        .column("CREATED", "createdAt")
                        .column("DUE", "dueAt"));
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
                        .column("Due", "dueAt")
                        .column("Name", "name")
                        .column("Description", "description")
                        .column("Business key", "businessKey")
                        .column("Candidates", shown -> Table.listed(shown.path("candidates")))
                        .column("Form", "form")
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
            @Option(
                            names = "--assignee",
                            paramLabel = "NAME",
                            description = "Default: the token's name, or else the author.")
                    @Nullable
                    String assignee,
            @Mixin Client client) {
        client.show(
                Call.post("tasks", task.id, "claim").field("assignee", assignee),
                claimed -> Terminal.say(
                        task.id + " is assigned to " + claimed.path("assignee").asText() + "."));
    }

    @Command(description = "Take a person's task from its assignee.")
    void unclaim(@Mixin Id task, @Mixin Client client) {
        client.show(Call.post("tasks", task.id, "unclaim"), free -> Terminal.say(task.id + " has no assignee."));
    }

    @Command(description = "Give a person's task to someone, whoever has it.")
    void reassign(
            @Mixin Id task,
            @Parameters(index = "1", paramLabel = "NAME", description = "Who gets it.") String assignee,
            @Mixin Client client) {
        client.show(
                Call.post("tasks", task.id, "reassign").field("assignee", assignee),
                given -> Terminal.say(task.id + " is assigned to " + assignee + "."));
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
