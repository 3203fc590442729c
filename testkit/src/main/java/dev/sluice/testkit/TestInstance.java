package dev.sluice.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.ExternalTask;
import dev.sluice.FetchedTask;
import dev.sluice.HistoryEvent;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Wait;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The class of a {@link TestedInstance}. Declare that instead, since JUnit has a {@code TestInstance} too. */
public final class TestInstance implements TestedInstance {

    /** To a test, 250.00 is 250. */
    private static final Comparator<JsonNode> BY_VALUE =
            (a, b) -> a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;

    private final TestEngine engine;
    private final String id;

    TestInstance(TestEngine engine, String id) {
        this.engine = engine;
        this.id = id;
    }

    @Override
    public Instance get() {
        return engine.sluice().instances().get(id);
    }

    @Override
    public List<String> path() {
        return stepsOf("step.finished");
    }

    @Override
    public List<String> undone() {
        return stepsOf("step.undone");
    }

    @Override
    public List<TestInstance> children() {
        return engine.sluice().instances().query().parent(id).list().reversed().stream()
                .map(child -> new TestInstance(engine, child.id()))
                .toList();
    }

    @Override
    public List<Events.Kept> keptEvents() {
        return engine.sluice().events().kept().instance(id).list();
    }

    @Override
    public TestInstance send(Event event) {
        engine.sluice().events().sendTo(id, event);
        engine.settle();
        return this;
    }

    @Override
    public TestInstance complete(String step, Map<String, ? extends @Nullable Object> variables) {
        ExternalTask task = engine.sluice().tasks().query().instance(id).atStep(step).list().stream()
                .findFirst()
                .orElseThrow(() -> failure("to have a task at " + step));
        if (task.topic() == null) {
            // A guarded task that is claimed takes an answer only from its assignee.
            String assignee = task.guarded() ? task.assignee() : null;
            (assignee == null ? engine.sluice() : engine.sluice().actingAs(assignee))
                    .tasks()
                    .complete(task.id(), variables);
        } else {
            FetchedTask leased = Leasing.leaseOnly(engine.sluice(), task)
                    .orElseThrow(() -> failure("to have a task at " + step + " that a worker can fetch"));
            engine.sluice().tasks().complete(task.id(), leased.token(), variables);
        }
        engine.settle();
        return this;
    }

    @Override
    public TestInstance move(String from, String to) {
        engine.sluice().instances().move(id, from, to, Map.of());
        engine.settle();
        return this;
    }

    @Override
    public TestInstance skip(String step, Map<String, ? extends @Nullable Object> variables) {
        engine.sluice().instances().skip(id, step, variables);
        engine.settle();
        return this;
    }

    @Override
    public TestInstance restart(@Nullable String at) {
        String restarted = engine.sluice().instances().restart(id, at).id();
        engine.settle();
        return new TestInstance(engine, restarted);
    }

    @Override
    public TestInstance cancel() {
        engine.sluice().instances().cancel(id);
        engine.settle();
        return this;
    }

    @Override
    public TestInstance cancelAndUndo() {
        engine.sluice().instances().cancelAndUndo(id);
        engine.settle();
        return this;
    }

    @Override
    public TestInstance assertWaitingAt(String... steps) {
        List<String> actual = get().waits().stream().map(Wait::step).sorted().toList();
        return check(actual.equals(Stream.of(steps).sorted().toList()), "to be waiting at " + List.of(steps));
    }

    @Override
    public TestInstance assertHeldAt(String... steps) {
        return check(Set.copyOf(get().heldAt()).equals(Set.of(steps)), "to be held at " + List.of(steps));
    }

    @Override
    public TestInstance assertPassed(String... steps) {
        List<String> left = path();
        for (String step : steps) {
            check(left.contains(step), "to have passed " + List.of(steps) + ", in that order");
            left = left.subList(left.indexOf(step) + 1, left.size());
        }
        return this;
    }

    @Override
    public TestInstance assertNotPassed(String step) {
        Instance instance = get();
        FlowDefinition flow =
                Internals.of(engine.sluice()).node().catalog.definition(instance.flow(), instance.version());
        check(flow.steps().containsKey(step), "to have a step called " + step);
        return check(!path().contains(step), "not to have passed " + step);
    }

    @Override
    public TestInstance assertUndone(String... steps) {
        List<String> actual = undone();
        return check(actual.equals(List.of(steps)), "to have undone " + List.of(steps) + " and not " + actual);
    }

    @Override
    public TestInstance assertCancelled() {
        return check(get().state() == Instance.State.CANCELLED, "to be cancelled");
    }

    @Override
    public TestInstance assertCompleted() {
        return check(get().state() == Instance.State.COMPLETED, "to be completed");
    }

    @Override
    public TestInstance assertFailed(String error) {
        return check(error.equals(get().error()), "to have failed with " + error);
    }

    @Override
    public TestInstance assertVariable(String name, @Nullable Object expected) {
        Map<String, @Nullable Object> variables = get().variables();
        return check(
                variables.containsKey(name) && tree(expected).equals(BY_VALUE, tree(variables.get(name))),
                "to have " + name + " = " + Json.write(expected));
    }

    @Override
    public TestInstance assertIncident(String step, String text) {
        return check(
                engine.sluice().incidents().query().instance(id).atStep(step).state(Incident.State.OPEN).list().stream()
                        .anyMatch(incident -> incident.message().contains(text)),
                "to have an incident at " + step + " that says " + Json.quote(text));
    }

    private TestInstance check(boolean holds, String expectation) {
        if (!holds) {
            throw failure(expectation);
        }
        return this;
    }

    private AssertionError failure(String expectation) {
        return new AssertionError(Account.of(engine.sluice(), get(), history(), engine.now(), expectation));
    }

    private List<String> stepsOf(String type) {
        return history().stream()
                .filter(event -> event.type().equals(type))
                .map(event -> String.valueOf(event.step()))
                .toList();
    }

    private List<HistoryEvent> history() {
        return engine.sluice().instances().history(id);
    }

    private static JsonNode tree(@Nullable Object value) {
        return Json.read(Json.write(value), JsonNode.class);
    }
}
