package dev.sluice.internal.step.call;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Variables;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.EndedChild;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the children of one {@code call} step that have ended, and finishes the step with the last. */
final class CallResults {
    private static final int PAGE = 10_000;

    private final InstanceEdit edit;
    private final OpenVisit open;
    private final CallProgress call;
    private final Action.Call action;
    /** This round's, as JSON text by index. */
    private final Map<String, String> outputs = new HashMap<>();

    CallResults(InstanceEdit edit, OpenVisit open) {
        this.edit = edit;
        this.open = open;
        this.call = Objects.requireNonNull(open.visit.call);
        this.action = (Action.Call) edit.stepOf(open).action();
    }

    /** Gives whether more may have ended than one round takes. */
    boolean collect() {
        List<Document> news = edit.facts.get(new Read.Scan(Names.endedChildren(open.id), null, CallProgress.BATCH));
        int doneBefore = call.done;
        boolean isCut = false;
        try {
            List<InstanceRow> rows = finishedRows(news);
            Map<String, InstanceRow> finished = rows.stream().collect(Collectors.toMap(InstanceRow::id, row -> row));
            isCut = Batch.mayBeCut(rows);
            for (Document document : news) {
                EndedChild child = Json.read(document.body(), EndedChild.class);
                boolean isRead = !isCut || finished.containsKey(child.instanceId());
                if (isRead && canTake(child) && !take(document, child, finished.get(child.instanceId()))) {
                    break;
                }
            }
            if (call.done == call.total && !open.ended) {
                finish();
            }
        } catch (ExpressionException | SluiceException e) {
            edit.incidents.open(open, e.getMessage());
        }
        if (!open.ended && !outputs.isEmpty()) {
            edit.unit.put(
                    new Document(Names.within(Names.callResults(open.id), edit.newId()), 1, null, Json.write(outputs)));
        }
        // What this round could not take, another cannot either: of a paused parent, it would go round for ever.
        return (isCut || Batch.isFull(news, CallProgress.BATCH)) && call.done > doneBefore;
    }

    private boolean canTake(EndedChild child) {
        // Another node's round may have started it, and has yet to record that.
        return child.index() < call.started
                // Any child can turn out to have failed, and the call remembers only one that is to run again.
                && call.failed == null;
    }

    private List<InstanceRow> finishedRows(List<Document> news) {
        List<String> ids = news.stream()
                .map(document -> Json.read(document.body(), EndedChild.class))
                .filter(this::canTake)
                .map(EndedChild::instanceId)
                .toList();
        return action.result() == null || ids.isEmpty() ? List.of() : edit.facts.get(new Read.FinishedInstances(ids));
    }

    /** Gives whether the child completed. */
    private boolean take(Document news, EndedChild child, @Nullable InstanceRow row) throws ExpressionException {
        boolean deleted = action.result() != null && row == null;
        String error = deleted && child.error() == null ? Calls.CANCELLED : child.error();
        if (error != null) {
            edit.unit.consume(news);
            Attempts.raise(
                    edit,
                    open,
                    new Outcome.Raised(
                            error, "the child " + child.instanceId() + " ended with it", VariableDelta.NONE));
            if (!open.ended) {
                call.failed = child.index();
                call.reruns.merge(child.index(), 1, Integer::sum);
            }
            return false;
        }
        if (row != null) {
            String output = outputOf(row);
            edit.bounds.atMost(
                    Limits.Name.VARIABLE_BYTES,
                    call.resultBytes + Bounds.bytes(output),
                    "bytes or more in the call's result");
            call.resultBytes += Bounds.bytes(output) + 1;
            outputs.put(Integer.toString(child.index()), output);
        }
        edit.unit.consume(news);
        call.done++;
        return true;
    }

    private String outputOf(InstanceRow child) throws ExpressionException {
        if (action.output() == null) {
            return edit.bounds.within(Limits.Name.VARIABLE_BYTES, "call's result", Unparsed.values(child.variables()));
        }
        return Json.write(action.output()
                .evaluate(new Variables(child.variables(), child.businessKey(), edit.bounds)
                        .scope(edit.now, edit.definition().zone())));
    }

    private void finish() {
        if (action.result() != null) {
            Map<String, @Nullable Object> all = new HashMap<>(outputs);
            List<Document> page = List.of();
            do {
                page = edit.facts.get(new Read.Scan(
                        Names.callResults(open.id),
                        page.isEmpty() ? null : page.getLast().id(),
                        PAGE));
                page.forEach(round -> all.putAll(Json.parseObject(round.body())));
            } while (Batch.isFull(page, PAGE));
            List<@Nullable Object> inOrder = new ArrayList<>();
            for (int index = 0; index < call.total; index++) {
                inOrder.add(Unparsed.value(String.valueOf(all.get(Integer.toString(index)))));
            }
            String result = edit.bounds.variable(action.result(), call.forEach ? inOrder : inOrder.getFirst());
            edit.changeVariables(open.visit.step, new VariableDelta(Map.of(action.result(), result), Set.of()));
        }
        edit.walk.finish(open);
    }
}
