package dev.sluice.bench;

import dev.sluice.bench.harness.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** The program behind scripts/bench. It is run from the root of a checkout. */
public final class Bench {
    static final Path OUTPUT = Path.of("bench", "target");

    private Bench() {}

    /** With the property {@code needs}, it only prints what must be built and started for these arguments. */
    public static void main(String[] arguments) throws Exception {
        try {
            Settings settings = Settings.parse(List.of(arguments));
            List<Job> jobs = Job.plan(settings);
            if (settings.help) {
                CommandLine.usage(new Settings(), System.err);
            } else if (jobs.isEmpty()) {
                System.err.println("bench: none of these engines runs these workloads on these stores");
                System.exit(2);
            } else if (Boolean.getBoolean("needs")) {
                jobs.stream().flatMap(Job::needs).distinct().forEach(System.out::println);
            } else {
                System.exit(run(jobs, settings, List.of(arguments)) ? 0 : 1);
            }
        } catch (CommandLine.ParameterException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(2);
        }
    }

    /** A job that fails does not stop the others, and the file is written after each, so that a long run is not lost. */
    private static boolean run(List<Job> jobs, Settings settings, List<String> arguments) throws Exception {
        Files.createDirectories(OUTPUT);
        Report report = new Report(settings, arguments);
        for (Job job : jobs) {
            System.err.println(job);
            report.add(job.run(settings, arguments));
            report.write(OUTPUT.resolve("results.json"));
            Files.writeString(OUTPUT.resolve("rates.svg"), Chart.of(report.results()));
        }
        System.out.println(report.text());
        return report.isComplete();
    }
}
