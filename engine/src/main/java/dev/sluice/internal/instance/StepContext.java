package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Variables;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One visit, and as much of its instance as a step may see and change. Whatever it reads through here is guarded. */
public final class StepContext {
    private final InstanceEdit edit;
    private final OpenVisit open;

    public StepContext(InstanceEdit edit, OpenVisit open) {
        this.edit = edit;
        this.open = open;
    }

    public String id() {
        return open.visit.step;
    }

    public String visitId() {
        return open.id;
    }

    /** As an {@link Input} names the visit. */
    public long path() {
        return open.path();
    }

    public String instanceId() {
        return edit.id();
    }

    public String flow() {
        return edit.flow().key();
    }

    public @Nullable String businessKey() {
        return edit.before().businessKey();
    }

    public <A extends Action> A action(Class<A> type) {
        return type.cast(edit.stepOf(open).action());
    }

    public <S> @Nullable S state(Class<S> type) {
        return open.visit.state(type);
    }

    /** It is stored with the visit, as JSON, and so is a stored format. */
    public void keepState(Object state) {
        open.visit.keepState(edit.stepOf(open).type(), state);
    }

    /** The flows that its version may call. */
    public Reach reach() {
        return edit.definition().reach();
    }

    public Bounds bounds() {
        return edit.bounds();
    }

    public Scope scope() {
        return edit.locals().scope(open.visit.sees());
    }

    /** With {@code more} variables, as JSON text. */
    public Scope scopeWith(Map<String, String> more) {
        return edit.locals().scope(open.visit.sees(), more);
    }

    /** What an expression of this flow sees of another instance. */
    public Scope scopeOf(InstanceRow other) {
        return new Variables(other.variables(), other.businessKey(), edit.bounds())
                .scope(edit.now(), edit.definition().zone());
    }

    /** The variables as JSON text, to hand on. They are not guarded, so nothing is to be decided by them. */
    public Map<String, String> variablesToHandOn() {
        return edit.locals().all(open.visit.sees());
    }

    /** How the child for that item knows this visit. */
    public InstanceBody.Parent asParentOf(int index) {
        InstanceBody.Parent own = parent();
        return new InstanceBody.Parent(
                flow(),
                instanceId(),
                open.id,
                index,
                own == null ? 1 : own.depth() + 1,
                edit.trace(),
                edit.priorities().orInherited(),
                action(Action.Call.class).propagates() ? true : null);
    }

    /** The call that started the instance. */
    public InstanceBody.@Nullable Parent parent() {
        return InstanceBody.of(edit.before()).parent();
    }

    public boolean hasUndo() {
        return edit.stepOf(open).undo() != null;
    }

    /** Whether this decision has its business error. */
    public boolean hasRaised() {
        return open.hasRaised;
    }

    /** Whether this decision cancels the instance with undo, and no undo of this step or of a scope around it stands for its work. */
    public boolean isLeftToUndoItself() {
        return edit.isWithdrawn() && !Deeds.areKeptFor(edit.definition(), edit.stepOf(open));
    }

    public boolean isPartOfAnUndo() {
        return open.visit.route.isUndoing();
    }

    public NestContext nest() {
        return new NestContext(edit, open);
    }

    public UndoContext undo() {
        return new UndoContext(edit, open);
    }

    public boolean hasEnded() {
        return open.ended;
    }

    public boolean hasIncident() {
        return open.visit.incident != null;
    }

    /** Whether an earlier commit has stored the visit. */
    public boolean isStored() {
        return open.stored != null;
    }

    public boolean isPaused() {
        return edit.status() != InstanceStatus.ACTIVE;
    }

    /** Whether its instance is paused or its flow stopped. */
    public boolean isHeld() {
        return edit.isHeld();
    }

    public String newId() {
        return edit.newId();
    }

    /** For the step's own documents, which it guards through {@link #unit}. */
    public <T> T read(Read<T> read) {
        return edit.facts().get(read);
    }

    public UnitOfWork.Builder unit() {
        return edit.unit();
    }

    /** Those that only decisions on this visit write need no guard but the visit's. */
    public Documents documents() {
        return edit.documents();
    }

    public void record(Entry entry) {
        edit.history().add(entry);
    }

    public void cameIn(Input input) {
        edit.cameIn(input);
    }

    public void changeVariables(VariableDelta delta) {
        String result = edit.stepOf(open).action() instanceof Action.Producing producing ? producing.result() : null;
        edit.locals().change(id(), open.visit.route.within(), delta, result);
    }

    public void emit(SentEvent event) {
        edit.emit(event);
    }

    public void addChore(Chore chore) {
        edit.addChore(flow(), chore);
    }

    /** Has {@link Waiting#proceed} called in a commit of its own. */
    public void proceedLater() {
        addChore(new Chore.Proceed(instanceId(), open.id));
    }

    /** Has it called now. If it fails, this visit gets the incident. */
    public void proceed() {
        edit.visits().proceed(open);
    }

    public void openIncident(@Nullable String message) {
        edit.incidents().open(open, message);
    }

    /** Ends the step, and sends the path to its {@code next}. */
    public void finish() {
        edit.walk().finish(open);
    }

    /** The same, but the path enters that step only once what this one has emitted is sent. */
    public void finishOnceSent() {
        edit.walk().finish(open).ifPresent(edit::holdUntilSent);
    }

    /** Ends the step, and sends the path to that one. */
    public void finishTowards(String next) {
        edit.walk().leave(open);
        edit.walk().goTo(next, open.visit.route);
    }

    /** Ends a wait with its outcome as JSON text, which is null unless the step has a {@code result}. */
    public void finishWith(@Nullable String json) {
        String result = action(Action.Producing.class).result();
        edit.cameIn(new Input.Succeeded(path(), result == null ? null : Input.Data.keptAs(result)));
        produce(json);
    }

    /** Ends a wait whose outcome is these variables, as JSON text by name. */
    public void finishMerging(Map<String, String> variables) {
        edit.cameIn(new Input.Succeeded(path(), Input.Data.SPREAD));
        changeVariables(new VariableDelta(variables, Set.of()));
        finish();
    }

    /** Ends the step with an outcome that it has worked out itself, as JSON text. */
    public void produce(@Nullable String json) {
        String result = action(Action.Producing.class).result();
        if (result != null && json != null) {
            changeVariables(new VariableDelta(Map.of(result, json), Set.of()));
        }
        open.outcome = json;
        finish();
    }

    /** Takes the catch for the error, or else opens an incident. */
    public void raise(String code, String message) {
        Attempts.raise(edit, open, new Outcome.Raised(code, message, VariableDelta.NONE));
    }

    public void endPath() {
        edit.walk().leave(open);
        Joins.endPath(edit, open.visit.route);
    }

    /** Ends the path and all else in its scope, which is the instance if it is in no other. */
    public void terminate() {
        Endings.terminate(edit, open);
    }

    /** Ends the path with an error, for the scopes around it to catch. */
    public void endWithError(String code) {
        Endings.fail(edit, open, code);
    }

    public void endAsCancelled() {
        edit.walk().leave(open);
        edit.end(InstanceStatus.CANCELLED, null);
    }

    /** Offers a {@code raise} step's error to this visit's catches and those around it. Gives whether one took it. */
    public boolean offer(String code, String raisedBy) {
        Optional<Troubles.Taker> taker = Troubles.find(edit, open, Troubles.Kind.SIGNAL, code);
        taker.ifPresent(found ->
                Troubles.take(edit, open, raisedBy, found, new Outcome.Raised(code, code, VariableDelta.NONE)));
        return taker.isPresent();
    }

    public void fork(Action.Fork fork, List<Integer> branches) {
        Joins.fork(edit, open, fork, branches);
    }

    public void arriveAt(Action.Join join) {
        Joins.arrive(edit, open, join);
    }

    /** Computes the timers and awaited events of a wait, and changes nothing. */
    public Visit prepareWait() throws ExpressionException {
        return edit.walk().prepare(open);
    }

    /** Begins the wait, and gives it. A kept event may have ended it already. */
    public StepContext await(Visit prepared) {
        OpenVisit wait = edit.walk().beginWait(open, action(Waiting.class).kind(), prepared);
        edit.inbox().takeKept(wait);
        return new StepContext(edit, wait);
    }

    /** Who is to do an attempted step, and with what. */
    Map<String, @Nullable Object> work() {
        String input = VisitParts.inputOf(edit.facts(), open);
        Map<String, @Nullable Object> work = new LinkedHashMap<>();
        work.put("to", open.assignee != null ? open.assignee : open.visit.channel);
        work.put("input", input == null ? null : Json.parse(input));
        return work;
    }

    void attempt(Attempting action) throws ExpressionException {
        Attempts.enter(edit, open, action);
    }

    /** Walks on as far as the instance can go, and gives the unit. For a chore's decision. */
    public <T> Decision<T> commit(T answer) {
        return edit.commit(answer);
    }
}
