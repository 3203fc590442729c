package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.FORBIDDEN;
import static dev.sluice.SluiceException.Code.ID_IN_USE;
import static dev.sluice.SluiceException.Code.INVALID_FLOW;
import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Actor;
import dev.sluice.Event;
import dev.sluice.Flow;
import dev.sluice.FlowFile;
import dev.sluice.Flows;
import dev.sluice.Grant;
import dev.sluice.InFlight;
import dev.sluice.NewInstance;
import dev.sluice.Publication;
import dev.sluice.Sluice;
import dev.sluice.Throttle;
import dev.sluice.ThrottleLimit;
import dev.sluice.Warning;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a confined team's flows can reach. The server's tests go through every call that its people can make. */
class TeamsTest {
    private static final Actor BILLING = Actor.named("billing").flows(List.of("billing-*"));

    @OnEveryStore
    void aConfinedVersionHearsOnlyItsOwnTeamUntilItIsGrantedMore(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice billing = rig.sluice().actingAs(BILLING);
            String listener =
                    "triggers: {t: {event: raise}}, start: a, steps: {a: {type: receive, event: paid, next: z}, z:"
                            + " {type: end}}}";
            assertThat(billing.flows()
                            .publish(FlowFile.of("{key: billing-spy, " + listener), InFlight.KEEP)
                            .warnings())
                    .extracting(Warning::message)
                    .singleElement()
                    .asString()
                    .contains("hears only");
            assertThat(billing.flows().version("billing-spy", 1).confinedTo()).containsExactly("billing-*");
            rig.publish("{key: hr-pay, " + listener);
            rig.publish(flow("hr-emit", "type: emit, event: raise"));
            billing.flows().publish(FlowFile.of(flow("billing-emit", "type: emit, event: raise")), InFlight.KEEP);
            Supplier<List<Long>> started = () -> {
                rig.settle();
                return Stream.of("billing-spy", "hr-pay")
                        .map(key -> rig.sluice().instances().query().flow(key).count())
                        .toList();
            };

            rig.sluice().actingAs("gateway").events().send(Event.of("raise"));
            rig.sluice()
                    .actingAs(Actor.named("hr").flows(List.of("hr-*")))
                    .events()
                    .send(Event.of("raise").broadcast(true));
            rig.start("hr-emit");
            assertThat(started.get()).containsExactly(0L, 3L);
            billing.events().send(Event.of("raise").key("k"));
            rig.start("billing-emit");
            assertThat(started.get()).containsExactly(2L, 3L);

            rig.send(Event.of("paid").key("k"));
            rig.send(Event.of("paid").broadcast(true));
            assertThat(billing.instances().query().live(true).count()).isEqualTo(2);
            assertThat(billing.events().kept().list()).isEmpty();

            assertRefused(
                    FORBIDDEN,
                    "all flows",
                    () -> billing.grants().set(new Grant(Grant.Kind.SENDER, "*", List.of("billing-*"))));
            rig.sluice().grants().set(new Grant(Grant.Kind.SENDER, "gateway", List.of("billing-*")));
            rig.sluice().actingAs("gateway").events().send(Event.of("raise"));
            rig.start("hr-emit");
            assertThat(started.get()).containsExactly(3L, 5L);
            rig.sluice().grants().set(new Grant(Grant.Kind.FLOW, "hr-*", List.of("billing-spy")));
            rig.start("hr-emit");
            assertThat(started.get()).containsExactly(4L, 6L);
        }
    }

    @Test
    void rollingBackKeepsAConfinementAndAPublishThatChangesOneWarns() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            Flows billing = rig.sluice().actingAs(BILLING).flows();
            rig.publish(flow("billing-a", "type: receive, event: paid"));
            assertThat(billing.publish(
                                    FlowFile.of(flow("billing-a", "type: receive, event: paid, name: Two")),
                                    InFlight.KEEP)
                            .warnings()
                            .toString())
                    .contains("the instances of all versions will hear only");
            assertThat(rig.publish(flow("billing-a", "type: external"))
                            .warnings()
                            .toString())
                    .contains("this one is not");

            rig.sluice().flows().rollBack("billing-a", 2, InFlight.KEEP);
            billing.rollBack("billing-a", 1, InFlight.KEEP);
            assertThat(List.of(4, 5))
                    .allSatisfy(version -> assertThat(
                                    billing.version("billing-a", version).confinedTo())
                            .containsExactly("billing-*"));
        }
    }

    @Test
    void anotherTeamsFlowCannotBeCalledOrToldFromNone() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            Sluice billing = rig.sluice().actingAs(BILLING);
            rig.publish(flow("hr-pay", "type: external"));
            rig.start(NewInstance.of("hr-pay").id("taken"));
            List<String> told = Stream.of("hr-pay", "hr-none")
                    .map(child -> {
                        Publication caller = billing.flows()
                                .publish(
                                        FlowFile.of(flow("billing-call", "type: call, flow: " + child)), InFlight.KEEP);
                        return (caller.warnings()
                                        + rig.openIncidents(rig.start("billing-call"))
                                                .getFirst()
                                                .message())
                                .replace(child, "it");
                    })
                    .toList();
            assertThat(told.getFirst())
                    .isEqualTo(told.getLast())
                    .contains("can call only billing-*", "There is no flow");
            assertRefused(
                    ID_IN_USE,
                    "of another flow",
                    () -> billing.instances()
                            .start(NewInstance.of("billing-call").id("taken")));
            assertRefused(FORBIDDEN, "cannot act for", () -> billing.actingAs(Actor.named("anyone")));
            assertThat(billing.actingAs("renamed").flows().list())
                    .extracting(Flow::key)
                    .containsExactly("billing-call");
        }
    }

    @Test
    void secretsAndHostsGoOnlyToTheFlowsThatHaveThem() throws IOException {
        try (MockApi api = new MockApi();
                MockApi payroll = new MockApi();
                Rig rig = new Rig(TestStore.MEMORY)) {
            rig.configure(builder -> builder.allowHttp(api.address())
                    .allowHttp(payroll.address())
                    .secret("key", "hidden value"));
            String call = "type: http, method: GET, url: '" + api.url() + "', headers: {Authorization: {secret: key}}";
            rig.sluice().actingAs(BILLING).flows().publish(FlowFile.of(flow("billing-call", call)), InFlight.KEEP);
            rig.publish(flow("other", call));
            Function<String, String> trouble =
                    key -> rig.openIncidents(rig.start(key)).toString();

            assertThat(trouble.apply("billing-call")).contains("No secret named key is granted");
            assertThat(api.seen).isEmpty();
            assertThat(trouble.apply("other")).isEqualTo("[]");
            rig.sluice().grants().set(new Grant(Grant.Kind.SECRET, "key", List.of("billing-*")));
            assertThat(trouble.apply("billing-call")).isEqualTo("[]");
            assertThat(trouble.apply("other")).contains("No secret named key is granted");

            rig.sluice().grants().set(new Grant(Grant.Kind.HOST, payroll.address(), List.of("hr-*")));
            api.reply(302, new byte[0], "Location: " + payroll.url());
            assertThat(trouble.apply("billing-call")).contains("The redirect to " + payroll.address());
            assertThat(payroll.seen).isEmpty();
        }
    }

    @Test
    void whatIsGrantedToOthersCannotBePublished() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            Sluice billing = rig.sluice().actingAs(BILLING);
            Map.of(
                            Grant.Kind.HANDLER,
                            "type: task, handler: pay",
                            Grant.Kind.TOPIC,
                            "type: external, topic: pay",
                            Grant.Kind.THROTTLE,
                            "type: task, handler: log, throttle: pay")
                    .forEach((kind, step) -> {
                        rig.sluice().grants().set(new Grant(kind, "pay", List.of("hr-*")));
                        assertRefused(
                                INVALID_FLOW,
                                "granted only to other flows",
                                () -> billing.flows().preview(FlowFile.of(flow("billing-a", step)), InFlight.KEEP));
                        assertRefused(
                                INVALID_FLOW,
                                "granted only to other flows",
                                () -> rig.publish(flow("billing-a", step)));
                        rig.publish(flow("hr-a", step));
                    });
            rig.sluice().grants().set(new Grant(Grant.Kind.THROTTLE, "bank", List.of("billing-a")));
            rig.sluice().throttles().set("pay", ThrottleLimit.ofConcurrent(1));
            billing.throttles().set("bank", ThrottleLimit.ofConcurrent(1));
            assertRefused(
                    FORBIDDEN, "its own flows", () -> billing.throttles().set("pay", ThrottleLimit.ofConcurrent(0)));
            assertThat(billing.throttles().list()).extracting(Throttle::name).containsExactly("bank");
            assertThat(billing.grants().list()).extracting(Grant::name).containsExactly("bank");
        }
    }

    private static String flow(String key, String step) {
        return "{key: " + key + ", start: a, steps: {a: {" + step + ", next: z}, z: {type: end}}}";
    }
}
