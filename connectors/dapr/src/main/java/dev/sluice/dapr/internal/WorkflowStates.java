package dev.sluice.dapr.internal;

import com.google.protobuf.StringValue;
import com.google.protobuf.Timestamp;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.Wait;
import dev.sluice.internal.json.Json;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.GetInstanceResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.OrchestrationState;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.OrchestrationStatus;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.TaskFailureDetails;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instance as Dapr's client expects a workflow. */
final class WorkflowStates {

    private WorkflowStates() {}

    static GetInstanceResponse of(Instances instances, Instance instance, boolean withData) {
        Instant lastWait = instance.waits().stream()
                .map(Wait::since)
                .max(Comparator.naturalOrder())
                .orElse(instance.startedAt());
        OrchestrationState.Builder state = OrchestrationState.newBuilder()
                .setInstanceId(instance.id())
                .setName(instance.flow())
                .setOrchestrationStatus(statusOf(instance.state()))
                .setCreatedTimestamp(timestamp(instance.startedAt()))
                .setLastUpdatedTimestamp(timestamp(Objects.requireNonNullElse(instance.endedAt(), lastWait)));
        if (withData) {
            instances.history(instance.id(), 1, null).items().stream()
                    .filter(first -> first.data().containsKey("variables"))
                    .forEach(first -> state.setInput(json(first.data().get("variables"))));
            state.setCustomStatus(json(instance.waits().stream().map(Wait::step).toList()));
            if (instance.state() == Instance.State.COMPLETED) {
                state.setOutput(json(instance.variables()));
            } else if (instance.error() != null) {
                state.setFailureDetails(TaskFailureDetails.newBuilder()
                        .setErrorType(instance.error())
                        .setErrorMessage("The flow ended with the error " + instance.error()));
            }
        }
        return GetInstanceResponse.newBuilder()
                .setExists(true)
                .setOrchestrationState(state)
                .build();
    }

    /** The Java client takes CANCELED for unfinished, and throws on STALLED, so an incident leaves it running. */
    private static OrchestrationStatus statusOf(Instance.State state) {
        return switch (state) {
            case ACTIVE -> OrchestrationStatus.ORCHESTRATION_STATUS_RUNNING;
            case PAUSED -> OrchestrationStatus.ORCHESTRATION_STATUS_SUSPENDED;
            case COMPLETED -> OrchestrationStatus.ORCHESTRATION_STATUS_COMPLETED;
            case CANCELLED -> OrchestrationStatus.ORCHESTRATION_STATUS_TERMINATED;
            case FAILED -> OrchestrationStatus.ORCHESTRATION_STATUS_FAILED;
        };
    }

    private static StringValue json(@Nullable Object value) {
        return StringValue.of(Json.write(value));
    }

    private static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }
}
