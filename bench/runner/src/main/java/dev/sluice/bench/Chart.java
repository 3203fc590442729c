package dev.sluice.bench;

import dev.sluice.bench.harness.EngineKind;
import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The engines' rates on PostgreSQL as an SVG of bars, with a scale for each workload. */
final class Chart {

    private static final int WIDTH = 720;
    private static final int BARS_BEGIN = 96;
    private static final int LONGEST_BAR = 540;
    private static final int LINE = 22;

    private Chart() {}

    static String of(List<Result> results) {
        Map<Workload, List<Result>> byWorkload = results.stream()
                .filter(result -> result.store() == StoreKind.POSTGRESQL
                        && result.engine() != EngineKind.FLOOR
                        && result.workload().isCompared()
                        && result.measure().equals("rate"))
                .collect(Collectors.groupingBy(Result::workload, TreeMap::new, Collectors.toList()));
        StringBuilder body = new StringBuilder();
        int y = 0;
        for (List<Result> rates : byWorkload.values()) {
            y += LINE + LINE / 2;
            body.append(format(
                    "<text x='16' y='%d' font-weight='bold'>%s, %s</text>%n",
                    y, rates.getFirst().workload(), rates.getFirst().unit()));
            double highest = rates.stream().mapToDouble(Result::median).max().orElseThrow();
            for (Result rate : rates) {
                y += LINE;
                body.append(bar(rate, y, Math.round(LONGEST_BAR * rate.median() / highest)));
            }
        }
        return format("""
                <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13' fill='#1a202b'>
                <title>Rates on PostgreSQL</title>
                <rect width='100%%' height='100%%' rx='8' fill='#fff'/>
                %s</svg>
                """, WIDTH, y + LINE, body);
    }

    private static String bar(Result rate, int y, long length) {
        return format(
                "<text x='16' y='%d'>%s</text><rect x='%d' y='%d' width='%d' height='15' rx='2' fill='%s'/>"
                        + "<text x='%d' y='%d'>%s</text>%n",
                y,
                rate.engine(),
                BARS_BEGIN,
                y - 12,
                length,
                rate.engine().isPeer() ? "#98a2b1" : "#1d63d8",
                BARS_BEGIN + length + 6,
                y,
                Report.number(rate.median()));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
