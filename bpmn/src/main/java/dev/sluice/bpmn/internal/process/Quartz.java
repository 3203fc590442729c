package dev.sluice.bpmn.internal.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A Quartz schedule as a trigger's.
 *
 * @param field {@code cron} or {@code every}
 * @param years FEEL's tests for the years that it is limited to, or empty
 * @param isExact false if its seconds are lost
 */
record Quartz(String field, String value, String years, boolean isExact) {
    private static final Pattern DAY_NUMBER = Pattern.compile("(?<![#/\\d])[1-7]");
    private static final Pattern FROM_AND_STEP = Pattern.compile("(?<![-\\d])(\\d+)/");
    private static final List<String> LASTS = List.of("59", "23", "31", "12", "7");

    /** Spring's schedules, which Camunda 8 has, count the days of the week as cron does. */
    static Optional<Quartz> parse(String text, boolean sundayIsOne) {
        List<String> parts = List.of(text.split("\\s+", -1));
        if (text.startsWith("@") || parts.size() == 5) {
            return Optional.of(new Quartz("cron", text, "", true));
        }
        String years = parts.size() == 7 && !parts.get(6).equals("*") ? parts.get(6) : "";
        if (parts.size() < 6 || parts.size() > 7 || !years.matches("[\\d,-]*")) {
            return Optional.empty();
        }
        years = years.replaceAll("(\\d+)-(\\d+)", "[$1..$2]").replace(",", ", ");
        List<String> cron = new ArrayList<>();
        for (int i = 0; i < LASTS.size(); i++) {
            String part = parts.get(i + 1).equals("?") || parts.get(i + 1).matches(i < 2 ? "[*0]/1" : "[*1]/1")
                    ? "*"
                    : parts.get(i + 1);
            cron.add(FROM_AND_STEP.matcher(part).replaceAll("$1-" + LASTS.get(i) + "/"));
        }
        if (sundayIsOne) {
            String days = cron.getLast().equals("L") ? "7" : cron.getLast();
            cron.set(4, DAY_NUMBER.matcher(days).replaceAll(day -> String.valueOf(Integer.parseInt(day.group()) - 1)));
        }
        String seconds = parts.getFirst().equals("*") ? "0/1" : parts.getFirst();
        if (seconds.matches("[*0]/[1-9]\\d?") && cron.stream().allMatch("*"::equals)) {
            int step = Integer.parseInt(seconds.substring(2));
            return Optional.of(new Quartz("every", step + "s", years, 60 % step == 0));
        }
        return Optional.of(new Quartz("cron", String.join(" ", cron), years, seconds.matches("0+")));
    }
}
