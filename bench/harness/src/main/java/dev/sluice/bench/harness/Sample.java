package dev.sluice.bench.harness;

/** One measurement. {@code size} is the number of instances, items or the like that it was taken with, or 0. */
public record Sample(Workload workload, String measure, int size, String unit, double value) {
    public static Sample parse(String line) {
        String[] fields = line.split("\t", -1);
        return new Sample(
                Workload.valueOf(fields[0]),
                fields[1],
                Integer.parseInt(fields[2]),
                fields[3],
                Double.parseDouble(fields[4]));
    }

    public String toLine() {
        return String.join("\t", workload.name(), measure, Integer.toString(size), unit, Double.toString(value));
    }
}
