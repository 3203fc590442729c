package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.JOINS;
import static dev.sluice.acceptance.simulation.Promise.PATHS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plays one commit's history on its instance's {@link Course}. Each entry must be what the tokens allow, and none may be missing. */
final class PathCheck {
    private final Transition transition;
    private final Course course;
    private final FamilyCheck families;
    private final TroubleCheck troubles;
    private final List<String> interrupted = new ArrayList<>();

    /** The token that the latest input was for. */
    private Token subject;

    /** Where its variables go. */
    private Token place;

    private boolean hasSucceeded;
    /** The step that the latest input has moved a path from, or skipped. */
    private String repairedAt;

    private String chosen;
    private String ending;

    PathCheck(Transition transition, Course course, FamilyCheck families) {
        this.transition = transition;
        this.course = course;
        this.families = families;
        this.troubles = new TroubleCheck(course);
    }

    void run() {
        for (Transition.Entry entry : transition.recorded()) {
            if (entry.isInput()) {
                requireNothingOwed();
                course.due.clear();
                takeIn(entry);
            } else {
                play(entry);
            }
        }
        requireNothingOwed();
        PATHS.require(
                interrupted.stream()
                        .sorted()
                        .toList()
                        .equals(course.interruptions.stream().sorted().toList()),
                "%s interrupts %s, and should have %s",
                course.id,
                interrupted,
                course.interruptions);
        course.interruptions.clear();
    }

    private void requireNothingOwed() {
        troubles.requireTaken();
        course.undo.requireRecorded();
    }

    private void takeIn(Transition.Entry input) {
        long path = input.data().path("path").asLong();
        hasSucceeded = input.is("input.succeeded");
        repairedAt = null;
        switch (input.type()) {
            case "input.entered" -> enter(about(course.at(path)), input.time());
            case "input.succeeded", "input.fired", "input.satisfied", "input.failed", "input.moved" ->
                about(course.at(path));
            case "input.arrived" -> {
                JsonNode caught = course.stepOf(about(course.at(path)))
                        .path("catch")
                        .path(input.data().at("/events/0/catch").asText());
                place = caught.has("next") && course.version.leadsInside(subject.step, caught) ? subject.sees() : place;
            }
            case "input.raised" -> {
                troubles.raise(about(course.at(path)), input.text("error"));
            }
            case "input.offered" -> {
                families.of(about(course.at(path))).offered();
                troubles.signal(subject, input.text("error"));
            }
            case "input.propagated" -> {
                troubles.propagate();
                ending = "failed" + input.text("error");
            }
            case "input.joined" -> {
                JOINS.require(course.hasNoBranchOut(course.at(path)), "%s passes a join too early", course.id);
                course.release(course.at(path));
            }
            case "input.met" ->
                about(FreeJoinCheck.met(
                        course,
                        input.data()
                                .path("paths")
                                .valueStream()
                                .map(each -> course.at(each.asLong()))
                                .toList()));
            case "input.proceeded" -> proceed(about(course.at(path)));
            case "input.retried" -> retry(about(course.at(path)));
            case "input.answered" -> course.undo.answered(path, input);
            case "input.withdrawn" -> withdraw();
            case "input.diverted", "input.skipped" -> repair(course.at(path), input);
            default -> {}
        }
    }

    private void repair(Token token, Transition.Entry input) {
        DetourCheck detour = new DetourCheck(course);
        String to = input.data().path("to").textValue();
        Token left = detour.leave(token, to, to == null ? "skip" : "move");
        subject = left;
        place = left.holder;
        repairedAt = left.step;
        if (to == null) {
            detour.goOnFrom(left);
        } else {
            detour.enter(to, left);
        }
    }

    private Token about(Token token) {
        subject = token;
        place = token.holder;
        course.due.push(token);
        return token;
    }

    private void play(Transition.Entry entry) {
        switch (entry.type()) {
            case "instance.started" -> start(entry);
            case "instance.migrated" ->
                new CourseMigration(
                                course,
                                course.version,
                                transition.flow().at(entry.data().path("to").asInt()))
                        .run();
            case "instance.cancelled" -> cancel(entry);
            case "instance.finished" -> end(entry.text("state") + entry.text("error"));
            case "variables.changed" -> write(entry);
            case "choice.resolved" -> chosen = entry.text("next");
            case "decision.made" -> subject.outcome = DecisionCheck.resultOf(course, subject, entry);
            case "step.finished" -> finish(dueAt(entry.step()));
            case "step.interrupted" -> interrupted.add(entry.step() + " " + entry.text("cause") + entry.text("catch"));
            case "timer.fired", "event.received", "condition.met" -> takeWaitingCatch(entry);
            case "attempt.failed" -> troubles.fail(subject, entry);
            case "error.caught" -> troubles.take(entry);
            case "incident.opened" -> openIncident(entry);
            case "step.undoable", "undo.awaiting" -> course.undo.recorded(entry);
            case "undo.started" -> course.undo.started(entry);
            case "step.undone" -> course.undo.undone(entry);
            default -> {}
        }
    }

    private void start(Transition.Entry entry) {
        course.variables.start(entry.data().path("variables"));
        String first = transition
                .flow()
                .start(course.version.number, entry.data().at("/trigger/id").asText());
        new DetourCheck(course).enter(entry.data().path("at").asText(first), null);
        course.fitFlowCatches();
    }

    private void enter(Token token, long now) {
        PATHS.require(token.is(Kind.ENTRY), "%s enters %s again", course.id, token);
        ConditionCheck.requireNonePending(course);
        Token.andAround(token.holder).forEach(around -> around.wasReached = true);
        JsonNode step = course.stepOf(token);
        token.taskId = null;
        token.hasIncident = false;
        token.enteredAt = now;
        switch (step.path("type").asText()) {
            case "scope" -> enterScope(token, step);
            case "undo" -> course.undo.enter(token);
            case "join" -> arrive(token, step);
            case "end" -> {
                if (step.has("error")) {
                    troubles.raise(token, step.path("error").asText());
                }
            }
            case "raise" ->
                token.kind = troubles.signal(token, step.path("error").asText()) ? Kind.ENTRY : Kind.WAIT;
            case "task", "external" -> {
                token.kind = Kind.WAIT;
                token.input = step.has("input")
                        ? course.variables.evaluate(step.get("input"), place)
                        : NullNode.getInstance();
            }
            case "http", "timer", "receive", "wait", "call" -> token.kind = Kind.WAIT;
            default -> {}
        }
    }

    private void enterScope(Token token, JsonNode step) {
        if (step.has("forEach")) {
            token.kind = Kind.LOOP;
            token.loop = new Loop(course, token);
            token.loop.goOn();
        } else {
            token.kind = Kind.SCOPE;
            course.open(token);
        }
    }

    private void arrive(Token token, JsonNode step) {
        if (course.version.isFreeJoin(token.step)) {
            token.kind = Kind.WAIT;
            return;
        }
        Token join = token.join;
        JOINS.require(
                join != null && join.step.equals(token.step), "%s comes to %s without its fork", course.id, token);
        course.due.clear();
        course.remove(token);
        join.wasReached = true;
        if (step.path("wait").asText().equals("any")) {
            course.interrupt(other -> other.isInBranchOf(join), "join");
            course.release(join);
        } else {
            course.endPath(token);
        }
    }

    private void proceed(Token token) {
        if (token.is(Kind.LOOP)) {
            token.loop.goOn();
        } else if (token.is(Kind.WAIT)) {
            course.caller.raisePassed();
        }
    }

    private void retry(Token token) {
        token.input = MissingNode.getInstance();
        if (token.is(Kind.LOOP)) {
            token.loop.retry();
        }
    }

    private void openIncident(Transition.Entry entry) {
        Token latest = course.due.peek();
        if (latest != null && latest.is(Kind.LOOP) && latest.step.equals(entry.step())) {
            latest.loop.getStuck();
        }
        troubles.endInIncident();
    }

    private void write(Transition.Entry change) {
        Token writer =
                change.step().isEmpty() ? null : change.step().equals(repairedAt) ? subject : dueAt(change.step());
        JsonNode set = change.data().path("set");
        course.variables.write(
                change,
                writer == null
                        ? null
                        : set.has(StepFields.PROBLEM) ? troubles.leadTo() : writer == subject ? place : writer.holder);
        if (set.has(WorkCheck.RUN) && hasSucceeded) {
            subject.outcome = set.get(WorkCheck.RUN);
        } else if (set.has(WorkCheck.COMPLETION)) {
            subject.outcome = Json.MAPPER.createObjectNode().set(WorkCheck.COMPLETION, set.get(WorkCheck.COMPLETION));
        }
    }

    private void takeWaitingCatch(Transition.Entry entry) {
        String catchId = entry.text("catch");
        PATHS.require(
                subject == dueAt(entry.step())
                        && !subject.hasEnded
                        && (catchId.isEmpty()
                                || course.waitingCatchesOf(subject).containsKey(catchId)),
                "%s records %s, for which %s does not wait",
                course.id,
                entry,
                subject);
        if (entry.is("condition.met")) {
            ConditionCheck.taken(course, subject, catchId);
        }
        if (!catchId.isEmpty()) {
            course.takeCatch(subject, catchId);
        }
    }

    private Token dueAt(String step) {
        return Stream.concat(course.due.stream(), Stream.of(step).flatMap(course.undo::stepsThatAreDone))
                .filter(token -> token.step.equals(step))
                .findFirst()
                .orElseThrow(() ->
                        PATHS.broken("nothing lets %s leave %s; it stands at %s", course.id, step, course.tokens));
    }

    private void finish(Token token) {
        course.due.remove(token);
        if (troubles.hasEnded(token)) {
            return;
        }
        JsonNode step = course.stepOf(token);
        PATHS.require(
                !token.hasEnded && course.membersOf(token).isEmpty() && course.hasNoBranchOut(token),
                "%s finishes %s, while it stands at %s",
                course.id,
                token,
                course.tokens);
        checkResult(token, step);
        course.remove(token);
        course.undo.finished(token);
        switch (step.path("type").asText()) {
            case "choice" -> course.goTo(chosen, token);
            case "fork" -> fork(token, step);
            case "end" -> endPath(token, step);
            default -> {
                if (step.has("next")) {
                    course.goTo(step.path("next").asText(), token);
                } else {
                    course.endPath(token);
                }
            }
        }
    }

    private void checkResult(Token token, JsonNode step) {
        if (step.has("result") && !step.has("event")) {
            JsonNode result = course.variables.get(step.path("result").asText(), token.holder);
            Promise.VARIABLES.require(
                    step.has("flow") || result.equals(token.outcome),
                    "%s of %s gives %s, and not %s",
                    token,
                    course.id,
                    result,
                    token.outcome);
            token.outcome = result;
        }
    }

    private void fork(Token token, JsonNode step) {
        List<String> firsts = course.version.waysOn(token.step);
        JsonNode branches = step.path("branches");
        List<Integer> running = IntStream.range(0, branches.size())
                .filter(index -> !branches.get(index).has("when")
                        || course.variables.isTrue(branches.get(index).get("when"), token.holder))
                .boxed()
                .toList();
        course.totals.add("forks that took their default", running.isEmpty() ? 1 : 0);
        Token join = step.has("join")
                ? course.add(new Token(Kind.JOIN, step.path("join").asText(), token.trail, token.holder))
                : null;
        for (int index : running.isEmpty() ? List.of(branches.size()) : running) {
            Trail trail = join == null ? token.trail.sidePath(index) : token.trail.branch(index);
            course.startPath(firsts.get(index), trail, token.holder, token.caughtBy).join = join;
        }
        if (join == null) {
            course.endPath(token);
        } else {
            join.join = token.join;
            join.caughtBy = token.caughtBy;
        }
    }

    private void endPath(Token token, JsonNode end) {
        PATHS.require(!end.has("error") || token.holder == null, "%s passes over the error of %s", course.id, token);
        if (end.has("error")) {
            ending = "failed" + end.path("error").asText();
        } else if (!end.has("terminate")) {
            course.endPath(token);
        } else if (token.holder == null) {
            ending = "completed";
        } else {
            course.totals.count("terminated: " + token.holder.kind);
            course.interruptInside(token.holder);
            course.closeIfEmpty(token.holder);
        }
    }

    private void cancel(Transition.Entry entry) {
        boolean withUndo = entry.data().path("undo").asBoolean();
        course.isCancelled |= !withUndo;
        if (entry.data().has("reason")) {
            course.caller.cancelsChild(withUndo);
            course.totals.add("children cancelled with undo", withUndo ? 1 : 0);
        }
    }

    private void withdraw() {
        Promise.UNDONE.require(!course.isWithdrawn, "%s is cancelled with undo a second time", course.id);
        course.isWithdrawn = true;
        families.withdrawn(course);
        course.interrupt(token -> true, "cancel");
        course.startPath(PublishedVersion.CANCEL, Trail.start(), null, null);
    }

    private void end(String how) {
        String byItself = !course.membersOf(null).isEmpty() ? "" : course.isWithdrawn ? "cancelled" : "completed";
        PATHS.require(
                how.equals(course.isCancelled ? "cancelled" : Objects.requireNonNullElse(ending, byItself)),
                "%s ends as %s, while it stands at %s",
                course.id,
                how,
                course.tokens);
        course.cut(token -> true, how.equals("cancelled") ? "cancel" : "end");
    }
}
