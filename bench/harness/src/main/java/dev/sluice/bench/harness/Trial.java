package dev.sluice.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** One JVM's part of a run: one engine on one empty database. Its samples go to a file that the runner reads. */
public final class Trial {
    /** Measures one workload. */
    public interface Body {
        void run(Trial trial) throws Exception;
    }

    public final StoreKind store;
    public final String url;
    /** Of a second empty database, which only a workload that asks for one has. */
    public final String spareUrl;

    public final List<Workload> workloads;
    public final Settings settings;
    private final Path samples;
    private boolean warm;

    /** The arguments are the store, its two URLs, the file for samples, the workloads, and then the user's own. */
    private Trial(List<String> arguments) {
        store = StoreKind.valueOf(arguments.get(0));
        url = arguments.get(1);
        spareUrl = arguments.get(2);
        samples = Path.of(arguments.get(3));
        workloads = Stream.of(arguments.get(4).split(",", -1))
                .map(Workload::valueOf)
                .toList();
        settings = Settings.parse(arguments.subList(5, arguments.size()));
    }

    /** Runs the body and ends the JVM, whatever threads an engine has left behind. */
    public static void runAndExit(String[] arguments, Body body) {
        try {
            body.run(new Trial(List.of(arguments)));
            System.exit(0);
        } catch (Exception e) {
            LoggerFactory.getLogger(Trial.class).error("The measurement failed", e);
            System.exit(1);
        }
    }

    /** Fails the trial, so that no figure is given for work that was not done. */
    public static void expect(String what, long expected, long found) {
        if (expected != found) {
            throw new IllegalStateException("Expected " + expected + " " + what + ", but found " + found);
        }
    }

    /** How long the next workload is to warm up. Most code is compiled during the first. */
    public double takeWarmUpSeconds() {
        double seconds = warm ? settings.warmUp / 3.0 : settings.warmUp;
        warm = true;
        return seconds;
    }

    public void record(Workload workload, String measure, int size, String unit, double value) throws IOException {
        Sample sample = new Sample(workload, measure, size, unit, value);
        Files.writeString(samples, sample.toLine() + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        System.err.printf(
                Locale.ROOT,
                "  %s, %s%s: %,.2f %s%n",
                workload,
                measure,
                size == 0 ? "" : " (" + size + ")",
                value,
                unit);
    }
}
