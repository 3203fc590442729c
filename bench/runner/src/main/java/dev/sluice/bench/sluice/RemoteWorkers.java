package dev.sluice.bench.sluice;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The chain with workers over HTTP in place of handlers. Each fetches a few tasks and completes them one by one. */
final class RemoteWorkers implements Contender {
    private static final String STEP = "type: external, topic: work";
    private static final Map<String, Object> FETCH =
            Map.of("topics", List.of("work"), "worker", "bench", "max", 10, "wait", "1s");

    private final Server server;

    private RemoteWorkers(Server server) {
        this.server = server;
    }

    static void run(Trial trial) throws Exception {
        try (Server server = new Server(trial.url);
                ExecutorService background = Executors.newSingleThreadExecutor()) {
            server.post(
                    "/flows",
                    "application/yaml",
                    FlowTexts.sequence("chain", STEP, STEP).content());
            RemoteWorkers remote = new RemoteWorkers(server);
            Future<?> measuring = background.submit(() -> {
                Throughput chain = new Throughput(trial, remote, Workload.CHAIN);
                chain.warmUp();
                chain.recordAs(Workload.WORKERS);
                trial.record(Workload.WORKERS, "server's resident memory", 0, "MB", server.residentMegabytes());
                return null;
            });
            try {
                Load.run(trial.settings.clients, () -> !measuring.isDone(), worker -> remote.work());
                measuring.get();
            } finally {
                background.shutdownNow();
            }
        }
    }

    private boolean work() throws IOException {
        JsonNode tasks = server.post("/tasks/fetch", FETCH).required("items");
        for (JsonNode task : tasks) {
            if (task.required("step").asText().equals("t10")) {
                Probe.lastStep(task.required("instanceId").asText());
            } else {
                Probe.step();
            }
            server.post(
                    "/tasks/" + task.required("id").asText() + "/complete", Map.of("token", task.required("token")));
        }
        return !tasks.isEmpty();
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
