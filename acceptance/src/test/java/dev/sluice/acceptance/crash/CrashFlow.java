package dev.sluice.acceptance.crash;

import dev.sluice.FlowFile;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The flows that run while things break. An instance visits each of its steps exactly once. */
enum CrashFlow {
    CHAIN("a", """
            a: { WORK, next: b }
            b: { WORK, next: c }
            c: { WORK, inline: true, next: d }
            d: { WORK, next: end }
            """),
    FORK("fork", """
            fork: { type: fork, branches: [a, b, c], join: join }
            a: { WORK, next: join }
            b: { WORK, next: join }
            c: { WORK, next: join }
            join: { type: join, next: d }
            d: { WORK, next: end }
            """),
    /** Migrated and re-timed as it runs. */
    ORDER("charge", """
            charge: { WORK, next: pause }
            pause: { type: timer, after: '= string(100 + modulo(VERSION * 70, 300)) + "ms"', next: paid }
            paid: { type: receive, event: paid, next: ship }
            ship: { type: external, topic: ship, RETRY, next: end }
            """),
    /** Started by an event. */
    FAMILY("children", """
            children: { type: call, flow: child, forEach: [1, 2, 3], next: end }
            """),
    CHILD("a", """
            a: { WORK, next: end }
            """),
    /** Waits to be woken, with a timer of as many hours as its version's number. */
    SLEEPER("charge", """
            charge: { WORK, next: wait }
            wait:
              type: receive
              event: wake
              next: ship
              catch:
                overslept: { after: VERSIONh, next: end }
            ship: { WORK, next: end }
            """);

    static final int CHILDREN = 3;

    private final String start;
    private final String steps;

    CrashFlow(String start, String steps) {
        this.start = start;
        this.steps = steps + "end: { type: end }";
    }

    static CrashFlow named(String key) {
        return valueOf(key.toUpperCase(Locale.ROOT));
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A lost lease counts as a failed attempt, so there are plenty. */
    FlowFile file(int version) {
        String text = """
                key: %1$s
                triggers:
                  asked: { event: start-%1$s }
                start: %2$s
                steps:
                %3$s""".formatted(key(), start, steps.indent(2));
        return FlowFile.of(text.replace("WORK", "type: task, handler: work, RETRY")
                .replace("RETRY", "retry: { attempts: 1000, delays: [10ms] }")
                .replace("VERSION", Integer.toString(version)));
    }

    List<String> steps() {
        return idsOf(steps.lines());
    }

    List<String> handlerSteps() {
        return idsOf(steps.lines().filter(line -> line.contains("WORK")));
    }

    private static List<String> idsOf(Stream<String> lines) {
        return lines.filter(line -> !line.startsWith(" "))
                .map(line -> line.substring(0, line.indexOf(':')))
                .toList();
    }
}
