package dev.sluice.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** What a run was measured on. {@code loadAverage} is from its start, and shows whether the machine was quiet. */
record Machine(String processor, int cores, long memoryMegabytes, String system, String java, double loadAverage) {
    static Machine describe() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        String processor = linuxLine("/proc/cpuinfo", "model name")
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .orElse(system.getArch());
        return new Machine(
                processor,
                system.getAvailableProcessors(),
                system.getTotalMemorySize() >> 20,
                system.getName() + " " + system.getVersion(),
                System.getProperty("java.vendor") + " " + Runtime.version(),
                system.getSystemLoadAverage());
    }

    /** The processors' time so far. Only Linux tells it. */
    record Ticks(long all, long stolen) {
        static Ticks now() throws IOException {
            long[] ticks = Stream.of(linuxLine("/proc/stat", "cpu ")
                            .orElse("cpu 0 0 0 0 0 0 0 0")
                            .split(" +", -1))
                    .skip(1)
                    .limit(8)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Ticks(Arrays.stream(ticks).sum(), ticks[7]);
        }

        double stolenPercentSince() throws IOException {
            Ticks now = now();
            return 100.0 * (now.stolen - stolen) / Math.max(1, now.all - all);
        }
    }

    private static Optional<String> linuxLine(String file, String prefix) throws IOException {
        Path path = Path.of(file);
        return Files.exists(path)
                ? Files.readAllLines(path).stream()
                        .filter(line -> line.startsWith(prefix))
                        .findFirst()
                : Optional.empty();
    }
}
