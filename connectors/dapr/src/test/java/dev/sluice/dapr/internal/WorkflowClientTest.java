package dev.sluice.dapr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.testkit.TestEngine;
import io.dapr.config.Properties;
import io.dapr.durabletask.implementation.protobuf.TaskHubSidecarServiceGrpc;
import io.dapr.workflows.client.DaprWorkflowClient;
import io.dapr.workflows.client.NewWorkflowOptions;
import io.dapr.workflows.client.WorkflowRuntimeStatus;
import io.dapr.workflows.client.WorkflowState;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With Dapr's own Java client. */
class WorkflowClientTest {

    private static final String FLOW = "abandoned-conversation";
    private static final Duration LONG = Duration.ofMinutes(1);

    @RegisterExtension
    final TestEngine engine = TestEngine.of(Path.of("../../examples/flows"));

    private WorkflowServer server;
    private DaprWorkflowClient client;

    @BeforeEach
    void connect() throws IOException {
        server = new WorkflowServer(
                engine.sluice(),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                new ApiToken("right"),
                null);
        client = clientWith("right");
    }

    @AfterEach
    void disconnect() throws Exception {
        client.close();
        server.close();
    }

    /** In HTTP/2's own frames, since gRPC's client would leave ten seconds between pings. Three too many end a connection. */
    @Test
    void aClientMayKeepItsConnectionAliveWithPings() throws Exception {
        int pingType = 6;
        int goAwayType = 7;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream().write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            socket.getOutputStream().write(HexFormat.of().parseHex("000000040000000000"));
            DataInputStream frames = new DataInputStream(socket.getInputStream());
            for (int ping = 0; ping < 5; ping++) {
                socket.getOutputStream().write(HexFormat.of().parseHex("000008060000000000" + "00".repeat(8)));
                int lengthAndType;
                do {
                    lengthAndType = frames.readInt();
                    frames.skipNBytes(5L + (lengthAndType >>> 8));
                    assertThat(lengthAndType & 0xFF).isNotEqualTo(goAwayType);
                } while ((lengthAndType & 0xFF) != pingType);
                Thread.sleep(1_050);
            }
        }
    }

    @Test
    void aConversationIsScheduledSuspendedAnsweredResumedAwaitedAndPurged() throws Exception {
        assertThat(client.scheduleNewWorkflow(FLOW, Map.of("fee", new BigDecimal("250.00")), "e-1"))
                .isEqualTo("e-1");
        WorkflowState started = client.waitForWorkflowStart("e-1", LONG, true);
        assertThat(started.getName()).isEqualTo(FLOW);
        assertThat(started.isRunning()).isTrue();
        assertThat(started.getCreatedAt()).isEqualTo(engine.now());
        assertThat(started.getSerializedInput()).isEqualTo("{\"fee\":250.00}");
        assertRefused(
                Status.ALREADY_EXISTS,
                "an active workflow with ID 'e-1' already exists",
                () -> client.scheduleNewWorkflow(FLOW, null, "e-1"));
        assertRefused(Status.FAILED_PRECONDITION, "has not yet completed", () -> client.purgeWorkflow("e-1"));

        client.suspendWorkflow("e-1", "a reason");
        client.raiseEvent("e-1", "encounter.replied", Map.of("text", "hello"));
        engine.advance("3d");
        assertThat(client.getWorkflowState("e-1", false).getRuntimeStatus()).isEqualTo(WorkflowRuntimeStatus.SUSPENDED);
        assertThatThrownBy(() -> client.waitForWorkflowCompletion("e-1", Duration.ofMillis(100), false))
                .isInstanceOf(TimeoutException.class);

        client.resumeWorkflow("e-1", null);
        WorkflowState ended = client.waitForWorkflowCompletion("e-1", LONG, true);
        assertThat(ended.getRuntimeStatus()).isEqualTo(WorkflowRuntimeStatus.COMPLETED);
        assertThat(ended.getSerializedOutput()).isEqualTo("{\"fee\":250.00,\"text\":\"hello\"}");
        engine.latest(FLOW).assertPassed("answered");

        assertRefused(Status.ALREADY_EXISTS, "purge it", () -> client.scheduleNewWorkflow(FLOW, null, "e-1"));
        assertThat(client.purgeWorkflow("e-1")).isTrue();
        assertThat(client.scheduleNewWorkflow(FLOW, null, "e-1")).isEqualTo("e-1");
    }

    @Test
    void anAbandonedConversationIsRetimedAndTerminated() throws Exception {
        String id = client.scheduleNewWorkflow(FLOW, "just text");
        engine.publish(FlowFile.of(Path.of("../../examples/five-days.yaml")), InFlight.RETIME);
        engine.advance("4d");
        engine.latest(FLOW).assertWaitingAt("await-reply").assertVariable("input", "just text");
        engine.advance("1d");
        engine.latest(FLOW).assertWaitingAt("close");
        client.terminateWorkflow(id, null);
        WorkflowState ended = client.waitForWorkflowCompletion(id, LONG, false);
        assertThat(ended.getRuntimeStatus()).isEqualTo(WorkflowRuntimeStatus.TERMINATED);
        assertThat(ended.isCompleted()).isTrue();
        assertThat(engine.sluice().instances().history(id).getFirst().data()).containsEntry("by", "dapr");
    }

    @Test
    void anEarlyEventIsKeptAndAFailureHasItsCode() throws Exception {
        engine.publish(FlowFile.of("""
                key: late
                start: rest
                steps:
                  rest: { type: timer, after: 30d, next: wait }
                  wait: { type: receive, event: go, next: fail }
                  fail: { type: end, error: too-late }
                """), InFlight.KEEP);
        String id = client.scheduleNewWorkflow("late");
        client.raiseEvent(id, "go", null);
        engine.advance("30d");
        assertThat(client.waitForWorkflowCompletion(id, LONG, true)
                        .getFailureDetails()
                        .getErrorType())
                .isEqualTo("too-late");
    }

    @Test
    void whatCannotBeDoneSaysWhy() {
        assertRefused(Status.NOT_FOUND, "none", () -> client.scheduleNewWorkflow("none"));
        assertRefused(
                Status.UNIMPLEMENTED,
                "timer step",
                () -> client.scheduleNewWorkflow(
                        FLOW,
                        new NewWorkflowOptions().setStartTime(Instant.now().plusSeconds(3_600))));
        assertRefused(
                Status.UNIMPLEMENTED,
                "current version",
                () -> client.scheduleNewWorkflow(FLOW, new NewWorkflowOptions().setVersion("1")));
        engine.sluice().flows().stop(FLOW);
        assertRefused(Status.FAILED_PRECONDITION, "is stopped", () -> client.scheduleNewWorkflow(FLOW));

        assertThat(client.getWorkflowState("none", true).getName()).isEmpty();
        assertThatThrownBy(() -> client.waitForWorkflowStart("none", Duration.ofMillis(100), false))
                .isInstanceOf(TimeoutException.class);
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> client.raiseEvent("none", "go", null),
                () -> client.suspendWorkflow("none", null),
                () -> client.resumeWorkflow("none", null),
                () -> client.terminateWorkflow("none", null),
                () -> client.purgeWorkflow("none"))) {
            assertRefused(Status.NOT_FOUND, "no such instance exists", call);
        }
        assertThat(engine.sluice().instances().query().count()).isZero();
    }

    @Test
    void everyCallNeedsTheTokenAndWorkflowCodeIsTurnedAway() throws Exception {
        ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", server.port())
                .usePlaintext()
                .build();
        try (DaprWorkflowClient stranger = clientWith("wrong")) {
            assertRefused(Status.UNAUTHENTICATED, "DAPR_API_TOKEN", () -> stranger.scheduleNewWorkflow(FLOW));
            assertThat(TaskHubSidecarServiceGrpc.getServiceDescriptor().getMethods())
                    .hasSizeGreaterThan(9)
                    .allSatisfy(method -> assertThat(
                                    statusOf(channel, method, new Metadata()).getCode())
                            .isEqualTo(Status.Code.UNAUTHENTICATED));
            Metadata token = new Metadata();
            token.put(Metadata.Key.of("dapr-api-token", Metadata.ASCII_STRING_MARSHALLER), "right");
            assertThat(statusOf(channel, TaskHubSidecarServiceGrpc.getGetWorkItemsMethod(), token)
                            .getDescription())
                    .contains("not workflow or activity code");
        } finally {
            channel.shutdownNow();
        }
    }

    @Test
    void anIdInUseByAnotherFlowIsRefusedInDaprsWords() {
        engine.publish(FlowFile.of("{key: other, start: z, steps: {z: {type: end}}}"), InFlight.KEEP);
        client.scheduleNewWorkflow(FLOW, null, "e-1");

        assertRefused(
                Status.ALREADY_EXISTS,
                "an active workflow with ID 'e-1' already exists",
                () -> client.scheduleNewWorkflow("other", null, "e-1"));
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void openCallsAreBoundedOverAllConnectionsAndGiveTheirPlacesBack() {
        Metadata token = new Metadata();
        token.put(Metadata.Key.of("dapr-api-token", Metadata.ASCII_STRING_MARSHALLER), "right");
        ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", server.port())
                .usePlaintext()
                .intercept(MetadataUtils.newAttachHeadersInterceptor(token))
                .build();
        try {
            for (int hundreds = 0; !isTurnedAway(); hundreds++) {
                assertThat(hundreds).as("hundreds of calls opened").isLessThan(200);
                for (int call = 0; call < 100; call++) {
                    // As a stream it opens at once, and stays open for want of a request.
                    channel.newCall(
                                    TaskHubSidecarServiceGrpc.getGetInstanceMethod().toBuilder()
                                            .setType(MethodDescriptor.MethodType.CLIENT_STREAMING)
                                            .build(),
                                    CallOptions.DEFAULT)
                            .start(new ClientCall.Listener<>() {}, new Metadata());
                }
            }

        } finally {
            channel.shutdownNow();
        }

        while (isTurnedAway()) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    private boolean isTurnedAway() {
        Throwable refusal = catchThrowable(() -> client.getWorkflowState("none", false));
        if (refusal != null) {
            assertThat(refusal).hasMessageContainingAll("RESOURCE_EXHAUSTED", "1000 calls open");
        }
        return refusal != null;
    }

    private DaprWorkflowClient clientWith(String token) {
        return new DaprWorkflowClient(
                new Properties(Map.of("dapr.grpc.endpoint", "127.0.0.1:" + server.port(), "dapr.api.token", token)));
    }

    private static <Q, A> Status statusOf(Channel channel, MethodDescriptor<Q, A> method, Metadata headers) {
        CompletableFuture<Status> closed = new CompletableFuture<>();
        ClientCall<Q, A> call = channel.newCall(method, CallOptions.DEFAULT.withDeadlineAfter(1, TimeUnit.MINUTES));
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        closed.complete(status);
                    }
                },
                headers);
        call.halfClose();
        return closed.join();
    }

    private static void assertRefused(Status status, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        StatusRuntimeException.class,
                        refusal -> assertThat(refusal.getStatus().getCode()).isEqualTo(status.getCode()))
                .hasMessageContaining(words);
    }
}
