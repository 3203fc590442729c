package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;

class CronTest {
    private static String cron(String key, String trigger, String rest) {
        return "key: %s\ntriggers: { tick: { %s } }\nstart: done\nsteps: { done: { type: end } }\n%s\n"
                .formatted(key, trigger, rest);
    }

    private static List<Instant> starts(Rig rig, String flow) {
        return rig.sluice().instances().query().flow(flow).list().reversed().stream()
                .map(Instance::startedAt)
                .toList();
    }

    @OnEveryStore
    void eachTickStartsOneInstanceWhateverTheNodesAndPublishes(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice other = rig.otherNode();
            rig.publish(cron("report", "cron: '*/5 * * * *'", ""));
            for (int tick = 1; tick <= 4; tick++) {
                for (int version = 0; version < 3; version++) {
                    other.flows()
                            .publish(
                                    FlowFile.of(cron("report", "cron: '*/5 * * * *'", "name: v" + tick + version)),
                                    InFlight.MIGRATE);
                }
                rig.advance("5m");
                assertThat(starts(rig, "report")).hasSize(tick);
            }

            rig.publish(cron("report", "cron: '0 * * * *'", ""));
            rig.advance("39m");
            assertThat(starts(rig, "report")).hasSize(4);
            rig.advance("1m");
            rig.publish("key: report\nstart: done\nsteps: { done: { type: end } }");
            rig.advance("1h");
            assertThat(starts(rig, "report")).hasSize(5);
        }
    }

    @OnEveryStore
    void aLocalTimeThatIsSkippedOrRepeatedRunsOnce(TestStore store) {
        try (Rig rig = new Rig(store)) {
            for (String day : List.of("2027-03-28", "2027-10-31")) {
                rig.clock.set(Instant.parse(day + "T00:00:00Z").minus(Duration.ofHours(2)));
                rig.publish(cron("on-" + day, "cron: '30 2 * * *'", "timeZone: Europe/Berlin"));
                IntStream.range(0, 16).forEach(halfHour -> rig.advance("30m"));

                assertThat(starts(rig, "on-" + day)).hasSize(1);
                rig.sluice().flows().stop("on-" + day);
            }
            assertRefused(Code.INVALID_FLOW, "cron", () -> rig.publish(cron("never", "cron: '0 0 31 2 *'", "")));
        }
    }

    @OnEveryStore
    void fiveMinutesAreThreeHundredSecondsInAnyZone(TestStore store) {
        TimeZone original = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
        try (Rig rig = new Rig(store)) {
            rig.clock.set(Instant.parse("2027-10-31T00:58:00Z"));
            rig.publish(
                    "key: wait\ntimeZone: Europe/Berlin\nstart: wait\nsteps: { wait: { type: timer, after: 5m, next: done }, done: { type: end } }");
            String id = rig.start("wait");

            rig.advance("299s");
            assertThat(rig.get(id).endedAt()).isNull();
            rig.advance("1s");
            assertThat(rig.get(id).endedAt()).isEqualTo("2027-10-31T01:03:00Z");
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @OnEveryStore
    void ticksMissedWhileStoppedFollowThePolicy(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<String> policies = List.of("skip", "last", "all");
            policies.forEach(policy -> rig.sluice()
                    .flows()
                    .stop(rig.publish(cron(policy, "cron: '* * * * *', missed: " + policy, ""))
                            .key()));
            rig.advance("10m30s");

            policies.forEach(rig.sluice().flows()::start);
            rig.settle();
            assertThat(policies.stream().map(flow -> starts(rig, flow).size())).containsExactly(0, 1, 10);
            rig.advance("30s");
            assertThat(policies.stream().map(flow -> starts(rig, flow).size())).containsExactly(1, 2, 11);
        }
    }
}
