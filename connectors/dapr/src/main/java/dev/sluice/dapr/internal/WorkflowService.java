package dev.sluice.dapr.internal;

import com.google.protobuf.StringValue;
import dev.sluice.Event;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.cloudevents.internal.IncomingEvents;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.CreateInstanceRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.CreateInstanceResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.GetInstanceRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.GetInstanceResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.PurgeInstancesRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.PurgeInstancesResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.RaiseEventRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.RaiseEventResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.ResumeRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.ResumeResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.SuspendRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.SuspendResponse;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.TerminateRequest;
import io.dapr.durabletask.implementation.protobuf.OrchestratorService.TerminateResponse;
import io.dapr.durabletask.implementation.protobuf.TaskHubSidecarServiceGrpc.TaskHubSidecarServiceImplBase;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The workflow client's calls, as calls on the engine. Errors keep the words that Dapr's callers look for. */
final class WorkflowService extends TaskHubSidecarServiceImplBase {

    /** Dapr keeps an early event until it is taken. */
    private static final Duration EVENTS_KEPT = Duration.ofDays(3_650);

    private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(5).toNanos();
    private static final long LONGEST_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Sluice sluice;
    private final Instances instances;

    WorkflowService(Sluice sluice) {
        this.sluice = sluice;
        this.instances = sluice.instances();
    }

    @Override
    public void startInstance(CreateInstanceRequest request, StreamObserver<CreateInstanceResponse> answer) {
        respond(answer, () -> {
            if (!request.getVersion().getValue().isEmpty()) {
                throw unimplemented("An instance starts on its flow's current version: leave the version out");
            } else if (Instant.ofEpochSecond(
                            request.getScheduledStartTimestamp().getSeconds())
                    .isAfter(Instant.now())) {
                throw unimplemented(
                        "An instance starts at once: begin the flow with a timer step in place of a start time");
            }
            String id = request.getInstanceId();
            NewInstance wanted = NewInstance.of(request.getName()).variables(variablesOf(valueOf(request.getInput())));
            Instances.Started started = id.isEmpty()
                    ? instances.start(wanted)
                    : startOrFind(wanted.id(id).businessKey(id), id);
            if (!started.created()) {
                throw failure(
                        Status.ALREADY_EXISTS,
                        started.instance().endedAt() == null
                                ? "an active workflow with ID '" + id + "' already exists"
                                : "a finished workflow with ID '" + id
                                        + "' already exists; purge it to use the ID again");
            }
            return CreateInstanceResponse.newBuilder()
                    .setInstanceId(started.instance().id())
                    .build();
        });
    }

    private Instances.Started startOrFind(NewInstance wanted, String id) {
        try {
            return instances.start(wanted);
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.ID_IN_USE) {
                throw e;
            }
            return new Instances.Started(find(id).orElseThrow(() -> e), false);
        }
    }

    @Override
    public void getInstance(GetInstanceRequest request, StreamObserver<GetInstanceResponse> answer) {
        respond(
                answer,
                () -> find(request.getInstanceId())
                        .map(instance -> WorkflowStates.of(instances, instance, request.getGetInputsAndOutputs()))
                        .orElse(GetInstanceResponse.getDefaultInstance()));
    }

    @Override
    public void waitForInstanceStart(GetInstanceRequest request, StreamObserver<GetInstanceResponse> answer) {
        respond(answer, () -> await(request, instance -> true));
    }

    @Override
    public void waitForInstanceCompletion(GetInstanceRequest request, StreamObserver<GetInstanceResponse> answer) {
        respond(answer, () -> await(request, instance -> instance.endedAt() != null));
    }

    @Override
    public void raiseEvent(RaiseEventRequest request, StreamObserver<RaiseEventResponse> answer) {
        respond(answer, () -> {
            Event event = Event.of(request.getName())
                    .data(valueOf(request.getInput()))
                    .timeToLive(EVENTS_KEPT);
            sluice.events().sendTo(existing(request.getInstanceId()).id(), event);
            return RaiseEventResponse.getDefaultInstance();
        });
    }

    @Override
    public void suspendInstance(SuspendRequest request, StreamObserver<SuspendResponse> answer) {
        respond(answer, () -> {
            instances.pause(existing(request.getInstanceId()).id());
            return SuspendResponse.getDefaultInstance();
        });
    }

    @Override
    public void resumeInstance(ResumeRequest request, StreamObserver<ResumeResponse> answer) {
        respond(answer, () -> {
            instances.resume(existing(request.getInstanceId()).id());
            return ResumeResponse.getDefaultInstance();
        });
    }

    @Override
    public void terminateInstance(TerminateRequest request, StreamObserver<TerminateResponse> answer) {
        respond(answer, () -> {
            instances.cancel(existing(request.getInstanceId()).id());
            return TerminateResponse.getDefaultInstance();
        });
    }

    @Override
    public void purgeInstances(PurgeInstancesRequest request, StreamObserver<PurgeInstancesResponse> answer) {
        respond(answer, () -> {
            if (request.hasPurgeInstanceFilter()) {
                throw unimplemented("Instances are purged by id; set history.keep to erase old ones");
            } else if (existing(request.getInstanceId()).endedAt() == null) {
                throw failure(Status.FAILED_PRECONDITION, "orchestration has not yet completed");
            }
            instances.delete(request.getInstanceId());
            return PurgeInstancesResponse.newBuilder()
                    .setDeletedInstanceCount(1)
                    .build();
        });
    }

    /** As in Dapr, an id that is unknown is waited for too, until the caller's deadline. */
    private GetInstanceResponse await(GetInstanceRequest request, Predicate<Instance> isReached) {
        for (long pause = FIRST_PAUSE_NANOS;
                !Context.current().isCancelled();
                pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
            Optional<Instance> reached = find(request.getInstanceId()).filter(isReached);
            if (reached.isPresent()) {
                return WorkflowStates.of(instances, reached.get(), request.getGetInputsAndOutputs());
            }
            LockSupport.parkNanos(pause);
        }
        throw failure(Status.DEADLINE_EXCEEDED, "The wait has ended");
    }

    private Optional<Instance> find(String id) {
        try {
            return Optional.of(instances.get(id));
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Instance existing(String id) {
        return find(id).orElseThrow(() -> failure(Status.NOT_FOUND, "no such instance exists: " + id));
    }

    private static @Nullable Object valueOf(StringValue json) {
        return IncomingEvents.plain(IncomingEvents.parse(json.getValueBytes().toByteArray()));
    }

    private static Map<String, @Nullable Object> variablesOf(@Nullable Object input) {
        Map<String, @Nullable Object> variables = new HashMap<>();
        if (input instanceof Map<?, ?> fields) {
            fields.forEach((name, value) -> variables.put(String.valueOf(name), value));
        } else if (input != null) {
            variables.put("input", input);
        }
        return variables;
    }

    private static <T> void respond(StreamObserver<T> answer, Supplier<T> call) {
        T result;
        try {
            result = call.get();
        } catch (SluiceException refusal) {
            answer.onError(failure(statusOf(refusal.code()), String.valueOf(refusal.getMessage())));
            return;
        } catch (StatusRuntimeException refusal) {
            answer.onError(refusal);
            return;
        }
        answer.onNext(result);
        answer.onCompleted();
    }

    private static Status statusOf(SluiceException.Code code) {
        return switch (code) {
            case NOT_FOUND -> Status.NOT_FOUND;
            case UPGRADE_UNFINISHED, FLOW_STOPPED, DRAFT_CONFLICT, LEASE_LOST, ALREADY_CLAIMED, STALE ->
                Status.FAILED_PRECONDITION;
            case DUPLICATE_BUSINESS_KEY, ID_IN_USE -> Status.ALREADY_EXISTS;
            case FORBIDDEN -> Status.PERMISSION_DENIED;
            case BAD_REQUEST, TOO_LARGE, INVALID_FLOW, INVALID_ANSWER -> Status.INVALID_ARGUMENT;
            case UNAVAILABLE -> Status.UNAVAILABLE;
        };
    }

    private static StatusRuntimeException unimplemented(String advice) {
        return failure(Status.UNIMPLEMENTED, advice);
    }

    private static StatusRuntimeException failure(Status status, String description) {
        return status.withDescription(description).asRuntimeException();
    }
}
