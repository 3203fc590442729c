package dev.sluice.bench.sluice;

import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import dev.sluice.client.SluiceClient;
import dev.sluice.client.Task;
import dev.sluice.client.Worker;
import java.io.IOException;
import java.util.Map;

/** The chain with a worker of the Java client in place of handlers. */
final class RemoteWorkers implements Contender {
    private static final String STEP = "type: external, topic: work";
    /** As many steps as the embedded engine runs at once. */
    private static final int CONCURRENCY = 256;

    /** Those of every engine in the comparison. */
    private static final String JVM_OPTIONS = "-Xms3g -Xmx3g -XX:+UseParallelGC";

    private final Server server;

    private RemoteWorkers(Server server) {
        this.server = server;
    }

    static void run(Trial trial) throws Exception {
        try (Server server = new Server(trial.url, JVM_OPTIONS);
                SluiceClient client = SluiceClient.builder().url(server.address).build();
                Worker worker = client.worker()
                        .handler("work", RemoteWorkers::work)
                        .concurrency(CONCURRENCY)
                        .start()) {
            server.post(
                    "/flows",
                    "application/yaml",
                    FlowTexts.sequence("chain", STEP, STEP).content());
            Throughput chain = new Throughput(trial, new RemoteWorkers(server), Workload.CHAIN);
            chain.warmUp();
            chain.recordAs(Workload.WORKERS);
        }
    }

    private static Map<String, Object> work(Task task) {
        if (task.step().equals("t10")) {
            Probe.lastStep(task.instanceId());
        } else {
            Probe.step();
        }
        return Map.of();
    }

    @Override
    public String start(String flow) throws IOException {
        return server.post("/flows/" + flow + "/instances", Map.of())
                .required("id")
                .asText();
    }

    @Override
    public long unfinished(String flow) throws IOException {
        return count(flow, "active");
    }

    @Override
    public long completed(String flow) throws IOException {
        return count(flow, "completed");
    }

    @Override
    public boolean isCompleted(String id) throws IOException {
        return server.get("/instances/" + id).required("state").asText().equals("completed");
    }

    private long count(String flow, String state) throws IOException {
        return server.post("/search/instances/count", Map.of("flow", flow, "state", state))
                .required("count")
                .asLong();
    }
}
