package dev.sluice.rabbitmq;

import dev.sluice.Source;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Keeps a source connected. One session has finished before the next begins, which keeps each key's order. */
final class Subscriber {
    /** Connects and begins to consume. */
    interface Opener {
        Session open() throws IOException;
    }

    private final Opener opener;
    private final Intake intake;
    private final Outage connection;
    private final Thread thread;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Session session;

    Subscriber(String name, Opener opener, Intake intake) {
        this.opener = opener;
        this.intake = intake;
        connection = new Outage(name, "read its queue");
        thread = Thread.ofPlatform().daemon().name("sluice-source-" + name).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    Source.Status status() {
        Session current = session;
        Optional<String> problem = closed.getCount() == 0
                ? Optional.of("Closed")
                : intake.problem()
                        .or(connection::problem)
                        .or(() -> Optional.ofNullable(current == null ? "Connecting" : null));
        return new Source.Status(
                problem.isEmpty(),
                problem.orElse("Subscribed to " + current),
                intake.accepted.get(),
                intake.deadLettered.get());
    }

    void close() {
        closed.countDown();
        Optional.ofNullable(session).ifPresent(Session::end);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (intake) {
            while (connection.pause(closed) && intake.awaitReady(closed)) {
                try {
                    follow(opener.open());
                } catch (IOException e) {
                    connection.failed(String.valueOf(e.getMessage()));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow(Session opened) throws InterruptedException {
        session = opened;
        try {
            connection.worked();
            if (closed.getCount() == 0) {
                opened.end();
            }
            opened.awaitEnd().ifPresent(connection::failed);
        } finally {
            session = null;
            opened.close();
        }
    }
}
