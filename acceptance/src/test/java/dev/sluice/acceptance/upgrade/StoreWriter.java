package dev.sluice.acceptance.upgrade;

import dev.sluice.Event;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.TaskContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Runs on the last release, and may use only its API. It brings every {@link Scenario} halfway, prints what a client would
 * have kept as {@code NAME=VALUE}, and dies. Its arguments are the store, the time and a URL that answers 503.
 */
final class StoreWriter {
    static final int ROLLED_OUT = 30;
    static final Duration TIME_TAKEN = Duration.ofMinutes(2);

    private final Semaphore rolloutSteps = new Semaphore(ROLLED_OUT / 2);
    private final CountDownLatch leased = new CountDownLatch(1);
    private final String url;
    private final Sluice sluice;
    private volatile Instant now;

    private StoreWriter(String store, Instant start, String url) {
        this.now = start;
        this.url = url;
        this.sluice = Sluice.builder()
                .store(store)
                .clock(this::time)
                .lease(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(50))
                .allowHttp(url.replace("http://", ""))
                .secret("KEY", "secret")
                .handler("slow", this::hang)
                .handler("flaky", task -> {
                    throw new IOException("not yet");
                })
                .sink("audit", events -> {
                    throw new IOException("away");
                })
                .start();
    }

    public static void main(String[] arguments) throws InterruptedException {
        new StoreWriter(arguments[0], Instant.parse(arguments[1]), arguments[2]).write();
        Runtime.getRuntime().halt(0);
    }

    private void write() throws InterruptedException {
        EnumSet.allOf(Scenario.class).forEach(scenario -> sluice.flows().publish(scenario.file(), InFlight.KEEP));
        for (Scenario scenario : EnumSet.complementOf(EnumSet.of(Scenario.CHILD, Scenario.CRON, Scenario.ROLLOUT))) {
            start(scenario, scenario.key());
        }
        sluice.events().send(Event.of("part").key("x").data(1).id("first-part"));
        sluice.events().send(Event.of("early").key("early-event").data(Map.of("early", true)));
        sluice.tasks()
                .claim(
                        sluice.tasks()
                                .query()
                                .instance("person")
                                .list()
                                .getFirst()
                                .id(),
                        "ann");
        FetchedTask task = sluice.tasks()
                .fetch(Fetch.of("worker", "leased").lease(Duration.ofHours(1)))
                .getFirst();
        System.out.println("task=" + task.id() + "\nlease=" + task.token());
        sluice.instances().pause("paused");
        sluice.flows().stop("stopped");
        sluice.events().send(Event.of("asked"));
        sluice.flows().drafts().edit("timer", 1, Map.of("/steps/a/after", "2d"), List.of());
        leased.await();
        await(() -> sluice.incidents().query().count() == 1 && hasFailed("retry") && hasFailed("http"));
        await(() -> sluice.instances()
                                .query()
                                .flow("child")
                                .state(Instance.State.ACTIVE)
                                .count()
                        == 2
                && sluice.instances().query().flow("child").count() == 3);
        now = now.plus(TIME_TAKEN);
        beginRollout();
    }

    private void beginRollout() {
        for (int i = 0; i < ROLLED_OUT; i++) {
            start(Scenario.ROLLOUT, "rollout-" + i);
        }
        sluice.flows().publish(FlowFile.of(Scenario.ROLLOUT.text().replace("90d", "1h")), InFlight.MIGRATE);
        await(() -> sluice.flows().get("rollout").rollout().done() > 0);
    }

    private void start(Scenario scenario, String id) {
        sluice.instances()
                .start(NewInstance.of(scenario.key())
                        .id(id)
                        .businessKey(id)
                        .variables(Map.of("url", url, "reminders", 0, "a.$b", List.of("é"))));
    }

    private boolean hasFailed(String id) {
        return sluice.instances().history(id).stream()
                .anyMatch(event -> event.type().equals("attempt.failed"));
    }

    /** A rollout asks the time for each instance, so a clock that stops answering it holds it halfway. */
    private Instant time() {
        if (StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".Rollouts")))) {
            rolloutSteps.acquireUninterruptibly();
        }
        return now;
    }

    private Object hang(TaskContext task) throws InterruptedException {
        System.out.println("idempotencyKey=" + task.idempotencyKey());
        leased.countDown();
        Thread.sleep(Duration.ofDays(1));
        return null;
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(20_000_000);
        }
    }
}
