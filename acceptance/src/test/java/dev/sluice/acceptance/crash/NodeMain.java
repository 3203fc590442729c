package dev.sluice.acceptance.crash;

import dev.sluice.Event;
import dev.sluice.Fetch;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Rollout;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.TaskContext;
import dev.sluice.Wait;
import dev.sluice.internal.api.Internals;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * A node to be killed. It reads requests, {@code NUMBER COMMAND WORD...}, and answers each with {@code NUMBER ok
 * WORD...} or {@code NUMBER CODE}. It reports handler calls as {@code call INSTANCE STEP KEY}, and ends with its input.
 */
final class NodeMain {
    private static final Duration LEASE = Duration.ofSeconds(2L * Patience.SLOWDOWN);

    private NodeMain() {}

    public static void main(String[] arguments) throws IOException {
        Sluice sluice = Sluice.builder()
                .store(arguments[0])
                .lease(LEASE)
                .pollInterval(Duration.ofMillis(200L * Patience.SLOWDOWN))
                .handler("work", NodeMain::work)
                .start();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        requests.lines().forEach(line -> Thread.startVirtualThread(() -> answer(sluice, line.split(" ", -1))));
        Runtime.getRuntime().halt(0);
    }

    /** Takes a moment, so that kills find handlers running. A result that is applied twice shows in the count. */
    private static Object work(TaskContext task) throws InterruptedException {
        System.out.println(String.join(" ", "call", task.instanceId(), task.step(), task.idempotencyKey()));
        Thread.sleep(ThreadLocalRandom.current().nextInt(10));
        task.set(task.step(), Objects.requireNonNullElse(task.variable(task.step(), Integer.class), 0) + 1);
        return null;
    }

    private static void answer(Sluice sluice, String[] words) {
        String answer;
        try {
            answer = "ok " + obey(sluice, words[1], List.of(words).subList(2, words.length));
        } catch (SluiceException e) {
            answer = e.code().name();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(NodeMain.class).error("A request failed", e);
            answer = e.getClass().getName();
        }
        System.out.println(words[0] + " " + answer);
    }

    private static Object obey(Sluice sluice, String command, List<String> words) {
        return switch (command) {
            case "ready" -> sluice.isReady();
            case "upgraded" -> sluice.upgrade().state().finished();
            case "earlier-node-seen" -> sluice.upgrade().state().earlierNodeWroteAt() != null;
            case "finish-upgrade" -> sluice.upgrade().finish().finished();
            case "start" ->
                sluice.instances()
                        .start(NewInstance.of(words.get(0)).id(words.get(1)).businessKey(words.get(1)))
                        .created();
            case "send" ->
                sluice.events()
                        .send(Event.of(words.get(0)).key(words.get(1)).id(words.get(0) + words.get(1)))
                        .duplicate();
            case "broadcast" ->
                sluice.events()
                        .send(Event.of(words.get(0)).id(words.get(1)).broadcast(true))
                        .duplicate();
            case "load" ->
                sluice.flows()
                        .publish(
                                FlowFile.of(
                                        new String(Base64.getDecoder().decode(words.get(0)), StandardCharsets.UTF_8)),
                                InFlight.KEEP)
                        .version();
            case "passed" ->
                sluice.flows().metrics(words.get(0)).steps().get(words.get(1)).finished();
            case "publish" ->
                sluice.flows()
                        .publish(
                                CrashFlow.named(words.get(0)).file(Integer.parseInt(words.get(1))),
                                InFlight.valueOf(words.get(2)))
                        .version();
            case "fetch" ->
                sluice
                        .tasks()
                        .fetch(Fetch.of("worker", "ship")
                                .max(20)
                                .lease(LEASE)
                                .waitUpTo(Duration.ofMillis(100L * Patience.SLOWDOWN)))
                        .stream()
                        .map(task -> String.join(",", task.id(), task.token(), task.instanceId()))
                        .collect(Collectors.joining(" "));
            case "complete" -> {
                sluice.tasks().complete(words.get(0), words.get(1), Map.of("shippedUnder", words.get(1)));
                yield "";
            }
            case "live" ->
                sluice.instances()
                        .query()
                        .flow(words.get(0))
                        .state(Instance.State.ACTIVE)
                        .count();
            case "waiting" ->
                sluice.instances().query().flow(words.get(0)).atStep("wait").count();
            case "on-version" ->
                sluice.instances()
                        .query()
                        .flow(words.get(0))
                        .version(Integer.parseInt(words.get(1)))
                        .count();
            case "await" -> {
                Instance instance = sluice.instances().await(words.get(0), Duration.ofSeconds(20));
                yield instance.endedAt() != null ? instance.state() : instance.hasIncident() ? "INCIDENT" : "LIVE";
            }
            case "swept" ->
                Internals.of(sluice)
                        .node()
                        .catalog
                        .refresh(words.get(0))
                        .orElseThrow()
                        .broadcastsUnderWay()
                        .isEmpty();
            case "rolled-out" -> sluice.flows().get(words.get(0)).rollout().state() == Rollout.State.DONE;
            case "mistimed" ->
                sluice.instances().query().flow(words.get(0)).atStep("wait").list().stream()
                        .filter(instance -> !waitsFor(
                                instance.waits().getFirst(), Duration.ofHours(Integer.parseInt(words.get(1)))))
                        .count();
            case "batch" -> BatchRequests.obey(sluice, words.getFirst(), words.subList(1, words.size()));
            case "order" -> OrderRequests.obey(sluice, words.getFirst(), words.subList(1, words.size()));
            default -> throw new IllegalArgumentException(command);
        };
    }

    private static boolean waitsFor(Wait wait, Duration duration) {
        return wait.timers().stream()
                .map(Wait.Timer::dueAt)
                .toList()
                .equals(List.of(wait.since().plus(duration)));
    }
}
