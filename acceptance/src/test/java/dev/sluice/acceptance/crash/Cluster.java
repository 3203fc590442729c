package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.InFlight;
import dev.sluice.acceptance.Jvm;
import dev.sluice.acceptance.crash.NodeProcess.Answer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Node processes on one database, with a client that fails over between them. Their log is under target/crash. */
final class Cluster implements AutoCloseable {
    final Ledger ledger = new Ledger();
    private final String url;
    private final Path log;
    private final List<NodeProcess> nodes = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    Cluster(String name, String url, int size) throws IOException {
        this(name, url, size, Jvm.THIS_RELEASE);
    }

    /** The nodes start together, and so race to make the schema. */
    Cluster(String name, String url, int size, Jvm jvm) throws IOException {
        this.url = url;
        this.log = Files.createDirectories(Path.of("target", "crash", name.toLowerCase(Locale.ROOT)))
                .resolve("nodes.log");
        Files.deleteIfExists(log);
        for (int i = 0; i < size; i++) {
            nodes.add(launch(jvm));
        }
    }

    List<NodeProcess> nodes() {
        return List.copyOf(nodes);
    }

    NodeProcess anyNode() {
        List<NodeProcess> all = nodes();
        return all.get(ThreadLocalRandom.current().nextInt(all.size()));
    }

    void awaitReady() {
        nodes.forEach(node -> Patience.await("a node to be ready", node::isReady));
    }

    /** Returns once every node has run handlers, from now on. */
    void awaitWork() {
        for (NodeProcess node : nodes) {
            long before = node.handlerCalls();
            Patience.await("a node to work", () -> node.isReady() && node.handlerCalls() >= before + 25);
        }
    }

    NodeProcess launch() throws IOException {
        return launch(Jvm.THIS_RELEASE);
    }

    NodeProcess launch(Jvm jvm) throws IOException {
        return new NodeProcess(jvm, url, ledger, log);
    }

    /** Requests go to it only once it is ready. */
    NodeProcess add(Jvm jvm) throws IOException {
        NodeProcess fresh = launch(jvm);
        try {
            Patience.await("a new node to be ready", fresh::isReady);
        } finally {
            nodes.add(fresh);
        }
        return fresh;
    }

    /** Sends it no more requests. It runs on until the caller kills it. */
    void forget(NodeProcess node) {
        nodes.remove(node);
    }

    boolean hasLogged(String text) {
        try {
            return Files.readString(log, StandardCharsets.ISO_8859_1).contains(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts a new node in the place of one that was killed. Requests go to it only once it is ready. */
    void replace(NodeProcess dead) throws IOException {
        NodeProcess fresh = launch();
        try {
            Patience.await("a new node to be ready", fresh::isReady);
        } finally {
            nodes.set(nodes.indexOf(dead), fresh);
        }
    }

    /** Repeats a request whose outcome is in doubt, on any node, and never one that was answered. */
    Answer ask(String request) {
        long begin = System.nanoTime();
        AtomicReference<Answer> last = new AtomicReference<>();
        Patience.await("an answer to " + request, () -> {
            if (closed) {
                throw new IllegalStateException("The cluster is closed");
            }
            NodeProcess node = anyNode();
            if (node.isGone()) {
                return false;
            }
            last.set(node.ask(request));
            if (last.get().isInDoubt()) {
                ledger.inDoubt.increment();
            }
            return !last.get().isInDoubt();
        });
        ledger.longestWaitMillis.merge(request.split(" ", 2)[0], (System.nanoTime() - begin) / 1_000_000, Math::max);
        return last.get();
    }

    String demand(String request) {
        Answer answer = ask(request);
        assertThat(answer.code()).as("the answer to %s; see %s", request, log).isEqualTo("ok");
        return answer.text();
    }

    long count(String request) {
        return Long.parseLong(demand(request));
    }

    void start(CrashFlow flow, String key) {
        demand(flow == CrashFlow.FAMILY ? "send start-family " + key : "start " + flow.key() + " " + key);
        ledger.started.put(key, flow);
        ledger.acknowledged.increment();
    }

    void send(String type, String key) {
        demand("send " + type + " " + key);
        ledger.acknowledged.increment();
    }

    void load(String flow) {
        demand("load " + Base64.getEncoder().encodeToString(flow.getBytes(StandardCharsets.UTF_8)));
    }

    /** Makes the requests for the numbers from 0, so many at a time. */
    static void forEach(int count, int atOnce, IntConsumer requests) {
        try (ExecutorService clients =
                Executors.newFixedThreadPool(atOnce, Thread.ofVirtual().factory())) {
            IntStream.range(0, count)
                    .mapToObj(number -> CompletableFuture.runAsync(() -> requests.accept(number), clients))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** A version that was lost, or added twice, would show in the number. */
    void publishNext(CrashFlow flow, InFlight inFlight) {
        int version = ledger.published.getOrDefault(flow, 0) + 1;
        assertThat(count("publish " + flow.key() + " " + version + " " + inFlight))
                .as("the new version of %s", flow)
                .isEqualTo(version);
        ledger.published.put(flow, version);
        ledger.acknowledged.increment();
    }

    void awaitRollout(CrashFlow flow) {
        Patience.await("the rollout of " + flow, () -> Boolean.parseBoolean(demand("rolled-out " + flow.key())));
    }

    /** Gives the nodes time to finish all instances. The audit tells of any that are left. */
    void drain() {
        Patience.comesTrue(() -> ledger.published.keySet().stream().allMatch(flow -> count("live " + flow.key()) == 0));
    }

    /** Kills all nodes, and checks the database against the ledger. */
    void audit(String databaseUrl, String faults) {
        close();
        System.out.println(faults + ": " + Audit.run(databaseUrl, ledger));
    }

    @Override
    public void close() {
        closed = true;
        nodes.forEach(NodeProcess::kill);
    }
}
