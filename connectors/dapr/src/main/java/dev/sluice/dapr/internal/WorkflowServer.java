package dev.sluice.dapr.internal;

import dev.sluice.Sluice;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The gRPC port that a {@code DaprWorkflowClient} is pointed at, in place of its sidecar's. */
public final class WorkflowServer implements AutoCloseable {

    /** PEM files. */
    public record Tls(File certificate, File key) {}

    private static final Metadata.Key<String> TOKEN =
            Metadata.Key.of(ApiToken.HEADER, Metadata.ASCII_STRING_MARSHALLER);
    private static final int MOST_CALLS = 1_000;
    private static final int SECONDS_TO_FINISH = 2;
    private static final Set<String> ANSWERED = Set.of(
            "StartInstance",
            "GetInstance",
            "WaitForInstanceStart",
            "WaitForInstanceCompletion",
            "RaiseEvent",
            "SuspendInstance",
            "ResumeInstance",
            "TerminateInstance",
            "PurgeInstances");

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Server server;

    public WorkflowServer(Sluice sluice, InetSocketAddress address, ApiToken token, @Nullable Tls tls)
            throws IOException {
        NettyServerBuilder builder = NettyServerBuilder.forAddress(address)
                .executor(threads)
                .maxConcurrentCallsPerConnection(MOST_CALLS)
                // Dapr's clients may ping, also between calls, far more often than gRPC allows by default.
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .addService(new WorkflowService(sluice.actingAs(ApiToken.AUTHOR)))
                .intercept(new Gate(token, new Semaphore(MOST_CALLS)));
        server = (tls == null ? builder : builder.useTransportSecurity(tls.certificate(), tls.key()))
                .build()
                .start();
    }

    public int port() {
        return server.getPort();
    }

    /** Waits are cut off, since they may last for days. */
    @Override
    public void close() {
        try {
            server.shutdown().awaitTermination(SECONDS_TO_FINISH, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        server.shutdownNow();
    }

    private record Gate(ApiToken token, Semaphore places) implements ServerInterceptor {

        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            String method = String.valueOf(call.getMethodDescriptor().getBareMethodName());
            if (!token.matches(headers.get(TOKEN))) {
                call.close(
                        Status.UNAUTHENTICATED.withDescription("Set DAPR_API_TOKEN to Sluice's dapr.apiToken"),
                        new Metadata());
            } else if (!ANSWERED.contains(method)) {
                call.close(
                        Status.UNIMPLEMENTED.withDescription(
                                "Sluice does not do " + method
                                        + ". It runs flows, not workflow or activity code, and answers only the workflow client's calls"),
                        new Metadata());
            } else if (!places.tryAcquire()) {
                call.close(
                        Status.RESOURCE_EXHAUSTED.withDescription("This node has " + MOST_CALLS + " calls open"),
                        new Metadata());
            } else {
                // A call's context is cancelled however it ends.
                Context.current().addListener(ended -> places.release(), Runnable::run);
                return next.startCall(call, headers);
            }
            return new ServerCall.Listener<>() {};
        }
    }
}
