package dev.sluice.acceptance.crash;

import dev.sluice.acceptance.Jvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A {@link NodeMain} in a JVM of its own. */
final class NodeProcess {
    /** {@code code} is ok, a {@code SluiceException}'s code, or GONE if the node died first. */
    record Answer(String code, String text) {
        static final Answer GONE = new Answer("GONE", "");

        boolean isOk() {
            return code.equals("ok");
        }

        /** The request may or may not have taken effect. */
        boolean isInDoubt() {
            return equals(GONE) || code.equals("UNAVAILABLE");
        }
    }

    private final Process process;
    private final PrintWriter requests;
    private final CompletableFuture<Void> reading;
    private final Map<String, CompletableFuture<Answer>> unanswered = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private final AtomicLong handlerCalls = new AtomicLong();
    private volatile boolean gone;

    NodeProcess(Jvm jvm, String url, Ledger ledger, Path log) throws IOException {
        process = jvm.running(log.getParent(), NodeMain.class, url)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        requests = new PrintWriter(process.outputWriter(), true);
        reading = CompletableFuture.runAsync(
                () -> read(ledger), Thread.ofPlatform().daemon()::start);
    }

    Answer ask(String request) {
        String number = Long.toString(numbers.incrementAndGet());
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        unanswered.put(number, answer);
        requests.println(number + " " + request);
        return gone
                ? Answer.GONE
                : answer.orTimeout(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    }

    boolean isReady() {
        Answer answer = ask("ready");
        if (!answer.isOk()) {
            throw new AssertionError("A node ended by itself");
        }
        return Boolean.parseBoolean(answer.text());
    }

    boolean isGone() {
        return gone;
    }

    long handlerCalls() {
        return handlerCalls.get();
    }

    /** Sends SIGKILL through the handle, which leaves the pipe open, so that all that the node had said is still read. */
    void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
        reading.join();
    }

    private void read(Ledger ledger) {
        try (Stream<String> lines = process.inputReader().lines()) {
            lines.map(line -> line.split(" ", 3)).forEach(words -> {
                if (words[0].equals("call")) {
                    handlerCalls.incrementAndGet();
                    ledger.called(words[1], words[2]);
                } else {
                    unanswered.remove(words[0]).complete(new Answer(words[1], words.length > 2 ? words[2] : ""));
                }
            });
        } finally {
            gone = true;
            unanswered.values().forEach(answer -> answer.complete(Answer.GONE));
        }
    }
}
