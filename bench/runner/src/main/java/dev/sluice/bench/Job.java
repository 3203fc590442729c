package dev.sluice.bench;

import dev.sluice.bench.harness.EngineKind;
import dev.sluice.bench.harness.Sample;
import dev.sluice.bench.harness.Settings;
import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one JVM measures. */
record Job(EngineKind engine, StoreKind store, List<Workload> workloads) {
    /** What came of it. {@code stolenPercent} is the processor time that a hypervisor gave to others meanwhile. */
    record Outcome(
            Job job,
            List<String> jvmOptions,
            String database,
            boolean succeeded,
            double stolenPercent,
            List<Sample> samples) {}

    /** The compared workloads share a JVM, and so a warm-up. Each of the others has its own. */
    static List<Job> plan(Settings settings) {
        List<Job> jobs = new ArrayList<>();
        for (StoreKind store : EnumSet.copyOf(settings.stores)) {
            for (EngineKind engine : EnumSet.copyOf(settings.engines)) {
                List<Workload> runnable = EnumSet.copyOf(settings.workloads).stream()
                        .filter(workload -> engine.runs(workload, store))
                        .toList();
                List<Workload> compared =
                        runnable.stream().filter(Workload::isCompared).toList();
                if (!compared.isEmpty()) {
                    jobs.add(new Job(engine, store, compared));
                }
                runnable.stream()
                        .filter(workload -> !workload.isCompared())
                        .forEach(workload -> jobs.add(new Job(engine, store, List.of(workload))));
            }
        }
        return jobs;
    }

    /** Words for scripts/bench. */
    Stream<String> needs() {
        return Stream.of(
                        store,
                        engine,
                        engine == EngineKind.SLUICE && workloads.getFirst().needsServer() ? "server" : engine)
                .map(Object::toString);
    }

    Outcome run(Settings settings, List<String> arguments) throws Exception {
        try (Database database = Database.create(store, engine);
                Database spare = workloads.getFirst().needsSpareStore() ? Database.create(store, engine) : null) {
            return runOn(database, spare == null ? "none" : spare.url(), settings, arguments);
        }
    }

    private Outcome runOn(Database database, String spareUrl, Settings settings, List<String> arguments)
            throws Exception {
        Path samples = Files.createTempFile(Bench.OUTPUT, "samples", ".tsv");
        List<String> options = jvmOptions(settings);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath(), "dev.sluice.bench." + engine + ".Main"));
        command.addAll(List.of(
                store.name(),
                database.url(),
                spareUrl,
                samples.toString(),
                workloads.stream().map(Workload::name).collect(Collectors.joining(","))));
        command.addAll(arguments);

        Machine.Ticks before = Machine.Ticks.now();
        Process jvm = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(jvm::destroy));
        boolean succeeded = jvm.waitFor() == 0;
        List<Sample> taken =
                Files.readAllLines(samples).stream().map(Sample::parse).toList();
        Files.delete(samples);
        return new Outcome(this, options, database.description(), succeeded, before.stolenPercentSince(), taken);
    }

    private List<String> jvmOptions(Settings settings) {
        String heap = Stream.of(Workload.LIVE_CHANGE, Workload.BATCH, Workload.FOR_EACH)
                        .anyMatch(workloads::contains)
                ? "256m"
                : "3g";
        List<String> options = new ArrayList<>(List.of(
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+UseParallelGC",
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
        if (settings.profile) {
            Path recording = Bench.OUTPUT.resolve(engine + "-" + store + "-" + workloads.getFirst() + ".jfr");
            options.add("-XX:StartFlightRecording=settings=profile,filename=" + recording);
        }
        return options;
    }

    private String classPath() throws IOException {
        Path target = Path.of("bench", engine.isPeer() ? engine.toString() : "runner", "target");
        return target.resolve("classes") + File.pathSeparator + Files.readString(target.resolve("classpath"));
    }

    @Override
    public String toString() {
        return engine + " on " + store + ": "
                + workloads.stream().map(Workload::toString).collect(Collectors.joining(", "));
    }
}
