package dev.sluice.internal.store.commit;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries hints of due work between nodes on threads of its own, so that no caller waits for one. */
public final class Hints implements AutoCloseable {
    /** A database's way to tell other nodes. Either method may fail, and is then called again later. */
    public interface Channel {
        void send();

        /** Reports other nodes' hints, and asks {@code isOpen} now and then whether to go on. */
        void listen(Runnable onHint, BooleanSupplier isOpen);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Hints.class);
    /** All hints made within this time of the last one are sent as one. */
    private static final Duration GAP = Duration.ofMillis(20);

    private static final Duration RECONNECT_PAUSE = Duration.ofSeconds(1);

    private final Channel channel;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final AtomicBoolean unsent = new AtomicBoolean();
    private final AtomicBoolean senderStarted = new AtomicBoolean();
    private final AtomicBoolean receiverStarted = new AtomicBoolean();
    private final Semaphore wakeSender = new Semaphore(0);
    private final CountDownLatch closed = new CountDownLatch(1);

    public Hints(Channel channel) {
        this.channel = channel;
    }

    public void send() {
        if (!unsent.get() && unsent.compareAndSet(false, true)) {
            wakeSender.release();
            startOnce(senderStarted, "sluice-hint-sender", this::sendNext, GAP);
        }
    }

    public void listen(Runnable listener) {
        listeners.add(listener);
        startOnce(
                receiverStarted,
                "sluice-hint-receiver",
                () -> channel.listen(() -> listeners.forEach(Runnable::run), this::isOpen),
                RECONNECT_PAUSE);
    }

    /** Does not wait: the threads end by themselves, and call no listener again. */
    @Override
    public void close() {
        closed.countDown();
        listeners.clear();
        wakeSender.release();
    }

    /** After {@link #close}, gives each thread this long to hand back its connection. */
    public void awaitEnd(Duration patience) {
        try {
            for (Thread thread : threads) {
                thread.join(patience);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isOpen() {
        return closed.getCount() > 0;
    }

    private void sendNext() {
        wakeSender.acquireUninterruptibly();
        unsent.set(false);
        if (isOpen()) {
            channel.send();
        }
    }

    private void startOnce(AtomicBoolean started, String name, Runnable step, Duration pause) {
        if (isOpen() && started.compareAndSet(false, true)) {
            threads.add(Thread.ofPlatform().daemon().name(name).start(() -> repeat(step, pause)));
        }
    }

    private void repeat(Runnable step, Duration pause) {
        try {
            do {
                try {
                    step.run();
                } catch (RuntimeException e) {
                    LOG.debug("Hints are not getting through; polling finds the work meanwhile", e);
                }
            } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
