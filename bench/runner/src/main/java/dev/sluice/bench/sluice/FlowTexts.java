package dev.sluice.bench.sluice;

import dev.sluice.FlowFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The flows that are measured. */
final class FlowTexts {
    static final FlowFile WAIT = FlowFile.of("""
            key: wait
            start: user
            steps:
              user: { type: external, next: end }
              end: { type: end }
            """);

    static final FlowFile EVENTS = FlowFile.of("""
            key: events
            triggers:
              opened: { event: opened }
            start: wait
            steps:
              wait: { type: receive, event: closed, result: closed, next: last }
              last: { type: task, handler: closed, inline: true, next: end }
              end: { type: end }
            """);

    private FlowTexts() {}

    /** The example, with a handler in place of each topic. */
    static FlowFile order() throws IOException {
        return FlowFile.of(Files.readString(Path.of("examples", "flows", "order.yaml"))
                .replaceAll("type: external(\\s+)topic:", "type: task$1handler:"));
    }

    /** Ten steps in a row: nine with the fields of {@code step}, and then one with those of {@code last}. */
    static FlowFile sequence(String key, String step, String last) {
        StringBuilder text = new StringBuilder("key: " + key + "\nstart: t1\nsteps:\n");
        for (int i = 1; i < 10; i++) {
            text.append("  t%d: { %s, next: t%d }\n".formatted(i, step, i + 1));
        }
        return FlowFile.of(text + "  t10: { " + last + ", next: end }\n  end: { type: end }\n");
    }

    static FlowFile chain() {
        return sequence("chain", "type: task, handler: step", "type: task, handler: last");
    }

    static FlowFile straight() {
        return sequence(
                "straight", "type: task, handler: step, inline: true", "type: task, handler: last, inline: true");
    }

    /** As in the BPMN form, the step after the join has no commit of its own. */
    static FlowFile fanout() {
        return FlowFile.of("""
                key: fanout
                start: fork
                steps:
                  fork: { type: fork, branches: [t1, t2, t3, t4, t5, t6, t7, t8], join: join }
                  join: { type: join, next: last }
                  last: { type: task, handler: last, inline: true, next: end }
                  end: { type: end }
                """
                + IntStream.rangeClosed(1, 8)
                        .mapToObj("  t%d: { type: task, handler: step, next: join }\n"::formatted)
                        .collect(Collectors.joining()));
    }

    static FlowFile timer(String key, int days) {
        return FlowFile.of("""
                key: %1$s
                triggers:
                  asked: { event: %1$s.asked }
                start: sleep
                steps:
                  sleep: { type: timer, after: %2$dd, next: end }
                  end: { type: end }
                """.formatted(key, days));
    }
}
