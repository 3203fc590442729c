package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.JOINS;
import static dev.sluice.acceptance.simulation.Promise.PATHS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Plays a commit's history on the flow's graph, with a token for each path, from where the instance stood before. No
 * step may end without a token on it, and the tokens must come to lie where the instance now stands.
 */
final class PathCheck {
    private final Transition transition;
    private final List<String> tokens = new ArrayList<>();

    /** The open joins that a branch has reached. */
    private final Set<String> reached = new HashSet<>();

    private int version;

    /** Paths between two steps have been cut off, which history does not record. */
    private boolean cut;

    private PathCheck(Transition transition) {
        this.transition = transition;
        this.version = (transition.isStart() ? transition.after() : transition.before()).version();
    }

    static void check(Transition transition) {
        PathCheck game = new PathCheck(transition);
        transition.before().stays().forEach(game::place);
        transition.history().forEach(game::play);
        game.compare();
    }

    private void place(Stay stay) {
        if (stay.is(TaskKind.JOIN)) {
            tokens.add(stay.step());
            if (stay.task().branches().anyArrived()) {
                reached.add(stay.step());
            }
        } else {
            goTo(stay.step());
        }
    }

    private void play(Transition.Entry entry) {
        JsonNode step = step(entry.step());
        JsonNode caught = step.path("catch").path(entry.text("catch"));
        switch (entry.type()) {
            case "instance.started" ->
                goTo(transition
                        .flow()
                        .start(version, entry.data().at("/trigger/id").asText()));
            case "instance.migrated" -> migrate(entry.data().path("to").asInt());
            case "instance.finished" -> cut |= entry.text("state").equals("cancelled");
            case "choice.resolved" -> goTo(entry.text("next"));
            case "step.finished" -> finish(entry.step(), step);
            case "step.interrupted" -> {
                take(entry.step());
                reached.remove(entry.step());
                if (entry.text("cause").equals("catch")) {
                    goTo(caught.path("next").asText());
                }
            }
            case "timer.fired", "event.received", "attempt.failed", "error.caught" -> {
                PATHS.require(
                        tokens.contains(entry.step()),
                        "%s records %s at %s, where it does not stand",
                        transition.id(),
                        entry.type(),
                        entry.step());
                if (!caught.path("interrupt").asBoolean(true)) {
                    goTo(caught.path("next").asText());
                }
            }
            default -> {}
        }
    }

    private void finish(String id, JsonNode step) {
        take(id);
        switch (step.path("type").asText()) {
            case "fork" -> {
                tokens.add(step.path("join").asText());
                reached.remove(step.path("join").asText());
                step.path("branches").forEach(branch -> goTo(branch.asText()));
            }
            case "join" -> {
                JOINS.require(
                        reached.remove(id), "%s passes the join %s, which no branch has reached", transition.id(), id);
                cut |= step.path("wait").asText().equals("any");
                goTo(step.path("next").asText());
            }
            case "end" -> cut |= step.has("terminate") || step.has("error");
            case "choice" -> {}
            default -> goTo(step.path("next").asText());
        }
    }

    private void migrate(int to) {
        tokens.replaceAll(id -> {
            String successor = transition.flow().successor(to, id);
            PATHS.require(
                    successor != null
                            && transition
                                    .flow()
                                    .step(to, successor)
                                    .path("type")
                                    .equals(step(id).path("type")),
                    "%s has moved to version %s, which lacks its step %s",
                    transition.id(),
                    to,
                    id);
            return successor;
        });
        version = to;
    }

    private void compare() {
        PATHS.require(
                version == transition.after().version(),
                "%s has changed its version with no migration",
                transition.id());
        for (Stay stay : transition.after().stays()) {
            if (stay.is(TaskKind.JOIN) || !isJoin(stay.step())) {
                PATHS.require(tokens.remove(stay.step()), "no path leads %s to %s", transition.id(), stay.step());
            }
        }
        // A join that no branch reaches ends without a word.
        tokens.removeIf(id -> isJoin(id) && !reached.contains(id));
        PATHS.require(cut || tokens.isEmpty(), "%s has lost its paths at %s", transition.id(), tokens);
    }

    private void goTo(String id) {
        if (isJoin(id)) {
            reached.add(id);
        } else {
            tokens.add(id);
        }
    }

    private void take(String id) {
        (isJoin(id) ? JOINS : PATHS)
                .require(tokens.remove(id), "%s leaves %s, where it does not stand", transition.id(), id);
    }

    private boolean isJoin(String id) {
        return step(id).path("type").asText().equals("join");
    }

    private JsonNode step(String id) {
        return transition.flow().step(version, id);
    }
}
