package dev.sluice.internal.step.call;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.EndedChild;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.step.Outputs;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the children of one {@code call} step that have ended, and finishes the step with the last. */
final class CallResults {

    private final StepContext step;
    private final CallProgress call;
    private final CallStep action;
    /** This round's, as JSON text by index. */
    private final Map<Integer, String> outputs = new HashMap<>();

    CallResults(StepContext step) {
        this.step = step;
        this.call = CallProgress.of(step);
        this.action = step.action(CallStep.class);
    }

    /** Gives whether more may have ended than one round takes. */
    boolean collect() {
        List<Document> news = step.read(new Read.Scan(Names.endedChildren(step.visitId()), null, CallProgress.BATCH));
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
            if (call.done == call.total && !step.hasEnded()) {
                finish();
            }
        } catch (ExpressionException | SluiceException e) {
            step.openIncident(e.getMessage());
        }
        if (!step.hasEnded() && !outputs.isEmpty()) {
            Outputs.store(step, outputs);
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
        return !action.keepsOutput() || ids.isEmpty() ? List.of() : step.read(new Read.FinishedInstances(ids));
    }

    /** Gives whether the call can go on past the child. */
    private boolean take(Document news, EndedChild child, @Nullable InstanceRow row) throws ExpressionException {
        boolean deleted = action.keepsOutput() && row == null;
        String error = deleted && child.error() == null ? EndedChild.CANCELLED : child.error();
        if (error != null && !(call.forEach && action.collectsErrors())) {
            step.unit().consume(news);
            if (step.hasUndo() && (error.equals(EndedChild.CANCELLED) || action.propagates())) {
                call.wasCutShort = true;
            }
            step.raise(error, "the child " + child.instanceId() + " ended with it");
            if (!step.hasEnded()) {
                call.failed = child.index();
                call.reruns.merge(child.index(), 1, Integer::sum);
            }
            return false;
        }
        if (action.keepsOutput()) {
            String output = error != null ? Outputs.ofError(error) : outputOf(Objects.requireNonNull(row));
            call.resultBytes = Outputs.sizeWith(step, call.resultBytes, output, "call");
            outputs.put(child.index(), output);
        }
        step.unit().consume(news);
        call.done++;
        return true;
    }

    private String outputOf(InstanceRow child) throws ExpressionException {
        if (action.output() == null) {
            return step.bounds()
                    .within(Limits.Name.VARIABLE_BYTES, "call's result", Unparsed.values(child.variables()));
        }
        Scope scope = step.scopeOf(child);
        return Json.write(
                action.merges()
                        ? Evaluate.object(action.output(), scope)
                        : action.output().evaluate(scope));
    }

    private void finish() {
        if (!action.merges()) {
            step.finishWith(action.result() == null ? null : gathered(action.result()));
        } else if (Outputs.all(step, outputs).getFirst() instanceof Map<?, ?> fields) {
            step.finishMerging(step.bounds().variables(fields));
        }
    }

    private String gathered(String variable) {
        List<@Nullable Object> inOrder = Outputs.all(step, outputs);
        return step.bounds().variable(variable, call.forEach ? inOrder : inOrder.getFirst());
    }
}
