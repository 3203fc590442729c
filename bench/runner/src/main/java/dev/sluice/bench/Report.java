package dev.sluice.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.sluice.bench.harness.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A run's results, as tables and as JSON. */
final class Report {
    private static final double DISTURBED_PERCENT = 5;

    private final Settings settings;
    private final String command;
    private final Instant startedAt = Instant.now();
    private final Machine machine;
    private final List<Job.Outcome> outcomes = new ArrayList<>();

    Report(Settings settings, List<String> arguments) throws IOException {
        this.settings = settings;
        this.command = ("./dev bench " + String.join(" ", arguments)).strip();
        this.machine = Machine.describe();
    }

    void add(Job.Outcome outcome) {
        outcomes.add(outcome);
    }

    boolean isComplete() {
        return outcomes.stream().allMatch(Job.Outcome::succeeded);
    }

    void write(Path file) throws IOException {
        record Jvm(Job job, List<String> options, String database, boolean succeeded, double stolenPercent) {}
        record Content(
                String command,
                String startedAt,
                Machine machine,
                Settings settings,
                List<Jvm> jvms,
                List<Result> results,
                List<Ratio> ratios) {}
        List<Jvm> jvms = outcomes.stream()
                .map(it -> new Jvm(it.job(), it.jvmOptions(), it.database(), it.succeeded(), it.stolenPercent()))
                .toList();
        new ObjectMapper()
                .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING, SerializationFeature.INDENT_OUTPUT)
                .writeValue(
                        file.toFile(),
                        new Content(
                                command,
                                startedAt.toString(),
                                machine,
                                settings,
                                jvms,
                                results(),
                                Ratios.of(results())));
    }

    String text() {
        TextTable figures =
                new TextTable(4, "Workload", "Store", "Engine", "Measure", "Median", "Unit", "Range", "Samples");
        for (Result it : results()) {
            figures.add(
                    it.workload(),
                    it.store(),
                    it.engine(),
                    it.label(),
                    number(it.median()),
                    it.unit(),
                    number(Collections.min(it.samples())) + " to " + number(Collections.max(it.samples())),
                    it.samples().size());
        }
        TextTable ratios = new TextTable(3, "Workload", "Store", "Sluice", "Ratio", "Target", "");
        for (Ratio it : Ratios.of(results())) {
            ratios.add(
                    it.workload(),
                    it.store(),
                    it.of(),
                    number(it.value()),
                    it.target(),
                    it.missed() ? "MISSED" : it.target().isEmpty() ? "" : "met");
        }
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%n%s%n%d cores of %s, %,d MB, %s, %s%n%s%s",
                command,
                machine.cores(),
                machine.processor(),
                machine.memoryMegabytes(),
                machine.system(),
                machine.java(),
                figures,
                ratios));
        for (Job.Outcome outcome : outcomes) {
            if (!outcome.succeeded()) {
                text.append("\nFAILED, with its error above: ").append(outcome.job());
            } else if (outcome.stolenPercent() > DISTURBED_PERCENT) {
                text.append("\nDisturbed, as the hypervisor took " + number(outcome.stolenPercent()) + "%: "
                        + outcome.job());
            }
        }
        return text.toString();
    }

    List<Result> results() {
        return outcomes.stream()
                .flatMap(outcome -> Result.of(outcome.job(), outcome.samples()).stream())
                .sorted(Comparator.comparing(Result::workload))
                .toList();
    }

    /** Repeats differ long before the fourth digit. */
    static String number(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
