package dev.sluice.acceptance.upgrade;

import dev.sluice.FlowFile;
import java.util.Locale;

/** A flow for each thing that a store can hold. Each begins at {@code a}, and ends well only by way of {@code done}. */
enum Scenario {
    TIMER("a: { type: timer, after: 1d, next: done }"),
    RECEIVE("a: { type: receive, event: part, key: [x, y], result: parts, next: done }"),
    /** Its event is kept until it gets there. */
    EARLY_EVENT("""
            a: { type: timer, after: 10m, next: b }
            b: { type: receive, event: early, next: done }"""),
    PERSON("a: { type: external, input: { amount: 12.50 }, next: done }"),
    WORKER("a: { type: external, topic: waiting, next: done }"),
    WORKER_LEASE("a: { type: external, topic: leased, next: done }"),
    NODE_LEASE("a: { type: task, handler: slow, result: key, next: done }"),
    NO_HANDLER("a: { type: task, handler: later, next: done }"),
    RETRY("a: { type: task, handler: flaky, retry: { delay: 1h }, next: done }"),
    INCIDENT("a: { type: task, handler: flaky, retry: { attempts: 1 }, next: done }"),
    HTTP("""
            a: { type: http, url: = url, headers: { X-Key: { secret: KEY } }, body: { n: 1 }, result: answer,
                 retry: { delay: 1h }, next: done }"""),
    JOIN("""
            a: { type: fork, branches: [quick, slow], join: join }
            quick: { type: set, set: { quick: true }, next: join }
            slow: { type: timer, after: 1h, next: join }
            join: { type: join, next: done }"""),
    CALL(
            "a: { type: call, flow: child, forEach: [0, 1, 2], parallelism: 2, output: = item, result: items, next: done }"),
    CHILD("a: { type: timer, after: '= string(item) + \"h\"', next: done }"),
    CATCHES("""
            a:
              type: external
              next: wrong
              catch:
                remind: { every: 1h, times: 2, interrupt: false, next: count }
                withdrawn: { event: withdrawn, next: done }
                late: { after: 30d, next: wrong }
            count: { type: set, set: { reminders: = reminders + 1 }, next: counted }
            counted: { type: end }
            wrong: { type: end, error: wrong }"""),
    PAUSED("a: { type: timer, after: 1m, next: done }"),
    /** Stopped, with an instance under way and an event held for its trigger. */
    STOPPED("a: { type: timer, after: 1m, next: done }", "triggers: { asked: { event: asked } }"),
    CRON("a: { type: emit, event: ticked, next: done }", "triggers: { noon: { cron: 0 12 * * *, missed: last } }"),
    ROLLOUT("a: { type: timer, after: 90d, next: done }", "uniqueBusinessKey: true"),
    FINISHED("a: { type: emit, event: before-upgrade, data: { text: \"é\\0😀\" }, next: done }");

    private final String steps;
    private final String more;

    Scenario(String steps) {
        this(steps, "");
    }

    Scenario(String steps, String more) {
        this.steps = steps;
        this.more = more;
    }

    /** Also the id and the business key of its instance. */
    String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String text() {
        return "key: %s\n%s\nstart: a\nsteps:\n%s  done: { type: end }\n".formatted(key(), more, steps.indent(2));
    }

    FlowFile file() {
        return FlowFile.of(text());
    }
}
