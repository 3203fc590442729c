package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.BatchOperation;
import dev.sluice.BatchRun;
import dev.sluice.InstanceQuery;
import dev.sluice.internal.decision.Rejections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The instances of a batch and its operation, with that operation's fields beside it. */
public record BatchRequest(
        InstanceSearch instances,
        @JsonProperty("do") BatchRun.Kind operation,
        @Nullable String from,
        @Nullable String to,
        @Nullable String step,
        @Nullable String at,
        @Nullable Map<String, @Nullable Object> variables,
        @Nullable Boolean undo,
        @Nullable Map<String, @Nullable Object> set,
        @Nullable List<String> unset,
        @Nullable Map<String, @Nullable Object> expect,
        @Nullable List<String> expectUnset,
        @Nullable Boolean recomputeWaits) {
    private static final Map<BatchRun.Kind, Class<?>> FIELDS = Map.of(
            BatchRun.Kind.MOVE, Requests.MoveInstance.class,
            BatchRun.Kind.SKIP, Requests.SkipStep.class,
            BatchRun.Kind.RESTART, Requests.RestartInstance.class,
            BatchRun.Kind.CANCEL, Requests.Cancel.class,
            BatchRun.Kind.SET, Requests.ChangeVariables.class);

    public InstanceQuery narrow(InstanceQuery query) {
        if (instances.limit() != null || instances.cursor() != null) {
            throw Rejections.badRequest("A batch takes all that match, so 'instances' has no 'limit' or 'cursor'");
        }
        return instances.narrow(query);
    }

    public BatchOperation toOperation() {
        refuseFieldsOfOthers();
        return switch (operation) {
            case MOVE ->
                new BatchOperation.Move(
                        from,
                        Optional.ofNullable(to)
                                .orElseThrow(() -> Rejections.badRequest("The field 'to' is required for a move")),
                        Requests.orEmpty(variables));
            case SKIP -> new BatchOperation.Skip(step, Requests.orEmpty(variables));
            case RESTART -> new BatchOperation.Restart(at);
            case CANCEL -> new BatchOperation.Cancel(Objects.equals(undo, true));
            case PAUSE -> new BatchOperation.Pause();
            case RESUME -> new BatchOperation.Resume();
            case RETRY -> new BatchOperation.Retry();
            case SET ->
                new BatchOperation.SetVariables(
                        new Requests.ChangeVariables(set, unset, expect, expectUnset, recomputeWaits).toChange());
            case BatchRun.Kind.DELETE -> new BatchOperation.Delete();
        };
    }

    /** A {@code step} that was meant to narrow a cancellation must not be passed over. */
    private void refuseFieldsOfOthers() {
        List<String> own = FIELDS.containsKey(operation) ? RequestJson.fieldsOf(FIELDS.get(operation)) : List.of();
        JsonNode given = Wire.MAPPER.valueToTree(this);
        FIELDS.values().stream()
                .flatMap(other -> RequestJson.fieldsOf(other).stream())
                .filter(field -> given.hasNonNull(field) && !own.contains(field))
                .sorted()
                .findFirst()
                .ifPresent(field -> {
                    throw Rejections.badRequest("The field '" + field + "' does not go with " + given.path("do")
                            + (own.isEmpty() ? ", which has none" : ", which has: " + String.join(", ", own))
                            + ". Conditions belong in 'instances'");
                });
    }
}
