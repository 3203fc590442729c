package dev.sluice.bench.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line, which the runner hands on to each JVM that it starts. */
@Command(
        name = "./dev bench",
        sortOptions = false,
        showDefaultValues = true,
        usageHelpWidth = 110,
        description = "Measures Sluice, other engines and the bare databases. See docs/performance.md.")
public final class Settings {
    @Parameters(paramLabel = "WORKLOAD", description = "Any of: ${COMPLETION-CANDIDATES}.")
    public List<Workload> workloads =
            Stream.of(Workload.values()).filter(Workload::isCompared).toList();

    @Option(names = "--all", description = "Run every workload.")
    public boolean all;

    @Option(names = "--stores", split = ",", paramLabel = "STORE", description = "The databases.")
    public List<StoreKind> stores = List.of(StoreKind.values());

    @Option(names = "--engines", split = ",", paramLabel = "ENGINE", description = "Who is measured.")
    public List<EngineKind> engines = List.of(EngineKind.values());

    @Option(names = "--seconds", paramLabel = "N", description = "The length of one measurement.")
    public int seconds = 10;

    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "Seconds for a JVM's first workload; later ones get a third.")
    public int warmUp = 30;

    @Option(names = "--repeats", paramLabel = "N", description = "Measurements of which the median is taken.")
    public int repeats = 3;

    @Option(names = "--clients", paramLabel = "N", description = "Threads that start instances.")
    public int clients = 32;

    @Option(names = "--in-flight", paramLabel = "N", description = "The most unfinished instances.")
    public int inFlight = 200;

    @Option(names = "--timers", paramLabel = "N", description = "Waiting instances for control.")
    public int timers = 20_000;

    @Option(
            names = "--waiting",
            split = ",",
            paramLabel = "N",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description =
                    "Waiting instances for live-change: by default 1000,100000 and 1000000, or on MongoDB 200000.")
    public List<Integer> waiting = List.of();

    @Option(names = "--items", split = ",", paramLabel = "N", description = "List sizes for for-each.")
    public List<Integer> items = List.of(10_000, 100_000);

    @Option(names = "--rehearsed", paramLabel = "N", description = "Instances for rehearsal.")
    public int rehearsed = 10_000;

    @Option(names = "--flows", paramLabel = "N", description = "Flows for idle-flows.")
    public int flows = 1_000;

    @Option(names = "--steady-seconds", paramLabel = "N", description = "The length of steady.")
    public int steadySeconds = 600;

    @Option(names = "--profile", description = "Write a flight recording of each JVM to bench/target.")
    public boolean profile;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    public boolean help;

    /** Throws {@link ParameterException} for arguments that make no sense. */
    public static Settings parse(List<String> arguments) {
        Settings settings = new Settings();
        CommandLine line = new CommandLine(settings).setCaseInsensitiveEnumValuesAllowed(true);
        line.parseArgs(arguments.toArray(String[]::new));
        if (settings.all) {
            settings.workloads = List.of(Workload.values());
        }
        List<Integer> counts = new ArrayList<>(List.of(
                settings.seconds,
                settings.warmUp,
                settings.repeats,
                settings.clients,
                settings.inFlight,
                settings.timers,
                settings.flows,
                settings.steadySeconds));
        counts.addAll(settings.waiting);
        counts.addAll(settings.items);
        if (Collections.min(counts) < 1) {
            throw new ParameterException(line, "Each number must be at least 1, but one is " + Collections.min(counts));
        }
        return settings;
    }

    /** Smallest first. */
    public List<Integer> waitingOn(StoreKind store) {
        return waiting.isEmpty()
                ? List.of(1_000, 100_000, store == StoreKind.MONGODB ? 200_000 : 1_000_000)
                : List.copyOf(new TreeSet<>(waiting));
    }
}
