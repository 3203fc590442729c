package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.Event;
import dev.sluice.HeldWork;
import dev.sluice.Incident;
import dev.sluice.IncidentCause;
import dev.sluice.IncidentQuery;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.NewInstance;
import dev.sluice.Page;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an operator looks for: held instances, children, incidents and their causes. */
class TroubleSearchTest {
    private static final String TICKET = """
            key: ticket
            triggers: { new: { event: created } }
            start: triage
            steps:
              triage: { type: external, next: reply, retry: { attempts: 1 } }
              reply: { type: receive, event: replied, next: done, catch: { late: { after: 1h, next: late } } }
              done: { type: end }
              late: { type: end }
            """;

    private static final String BATCH = """
            key: batch
            start: each
            steps:
              each: { type: call, flow: ticket, forEach: "= items", next: done }
              done: { type: end }
            """;

    @OnEveryStore
    void heldInstancesAreFoundWhereTheyAreHeld(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(TICKET);
            String waiting = rig.start("ticket");
            String overdue = rig.start("ticket");
            String answered = rig.start("ticket");
            String paused = rig.start("ticket");
            rig.complete(overdue, "triage", Map.of());
            rig.complete(paused, "triage", Map.of());
            rig.sluice().instances().pause(paused);
            assertThat(ids(rig, query -> query.held(true))).isEmpty();

            rig.sluice().flows().stop("ticket");
            rig.complete(answered, "triage", Map.of());
            rig.send(Event.of("created").key("new"));
            rig.advance("2h");

            String created = ids(rig, query -> query.businessKey("new")).getFirst();
            assertThat(ids(rig, query -> query.held(true)))
                    .containsExactlyInAnyOrder(overdue, answered, paused, created);
            assertThat(ids(rig, query -> query.held(false))).containsExactly(waiting);
            assertThat(ids(rig, query -> query.held(true).atStep("triage"))).containsExactly(created);
            assertThat(rig.get(answered).heldAt()).containsExactly("reply");
            assertThat(rig.get(waiting).heldAt()).isEmpty();
            assertThat(rig.sluice().flows().held("ticket"))
                    .isEqualTo(new HeldWork(4, 4, 1, Map.of("triage", 1L, "reply", 3L)));

            rig.sluice().flows().start("ticket");
            rig.settle();
            assertThat(ids(rig, query -> query.flow("ticket").held(true))).containsExactly(paused);
            assertThat(ids(rig, query -> query.live(true)))
                    .hasSize((int) rig.sluice().flows().metrics("ticket").active())
                    .contains(paused);
            assertThat(ids(rig, query -> query.live(false))).containsExactly(overdue);
            assertThat(ids(rig, query -> query.flow("ticket").atStep("late"))).containsExactly(overdue);
            assertThat(ids(rig, query -> query.flow("ticket").atStep("done"))).isEmpty();
        }
    }

    @OnEveryStore
    void aParentShowsItsChildrenAndTheirTrouble(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(TICKET);
            rig.publish(BATCH);
            String parent =
                    rig.start(NewInstance.of("batch").id("a\"b.*").variables(Map.of("items", List.of(1, 2, 3))));
            String other = rig.start(NewInstance.of("batch").id("a").variables(Map.of("items", List.of(1))));
            List<String> children = ids(rig, query -> query.parent(parent));
            assertThat(children)
                    .hasSize(3)
                    .allMatch(child -> parent.equals(rig.get(child).parentId()));
            fail(rig, ids(rig, query -> query.parent(other)).getFirst(), "No stock");
            fail(rig, children.get(0), "No stock");
            rig.complete(children.get(1), "triage", Map.of());
            rig.advance("1h");
            rig.sluice().flows().stop("ticket");

            Wait call = rig.get(parent).waits().getFirst();
            assertThat(call.children()).isEqualTo(new Wait.Children("ticket", 3, 1, 1, true));
            assertThat(call.reason()).endsWith("1 child has an incident. Flow ticket is stopped.");
            assertThat(ids(rig, query -> query.parent(parent).hasIncident(true)))
                    .containsExactly(children.get(0));
            assertThat(ids(rig, query -> query.parent(parent).hasIncident(false)))
                    .isEqualTo(children.subList(1, 3));
            assertThat(ids(rig, query -> query.flow("ticket").hasIncident(true)))
                    .hasSize(2);
            assertThat(rig.get(children.get(0)).hasIncident()).isTrue();

            rig.sluice().instances().cancel(parent);
            rig.advance("1d");
            assertThat(ids(rig, query -> query.parent(parent))).isEqualTo(children);
            assertThat(ids(rig, query -> query.parent("nobody"))).isEmpty();
            assertThat(rig.history(children.get(2), "instance.cancelled")
                            .getFirst()
                            .data())
                    .containsEntry("reason", "Its parent was cancelled");
        }
    }

    @OnEveryStore
    void incidentsAreListedAndRetriedByTheirCause(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(TICKET);
            Stream.of("crm answered 429", "crm answered 503", "a@example.org is full", "b@example.com is full")
                    .forEach(message -> fail(rig, rig.start("ticket"), message));
            Supplier<IncidentQuery> open =
                    () -> rig.sluice().incidents().query().state(Incident.State.OPEN);

            List<IncidentCause> causes = open.get().causes();
            assertThat(causes).extracting(IncidentCause::incidents).containsExactly(2L, 1L, 1L);
            String full = causes.getFirst().id();
            Page<Incident> first = open.get().cause(full).page(1, null);
            assertThat(first.items()).extracting(Incident::message).containsExactly("b@example.com is full");
            assertThat(open.get().cause(full).page(1, first.next()).next()).isNull();
            assertThat(open.get().cause(full).count()).isEqualTo(2);
            assertThat(open.get().cause(full).retry()).isEqualTo(2);
            assertThat(open.get().causes())
                    .extracting(IncidentCause::failure)
                    .containsExactlyInAnyOrder("HTTP status 429", "HTTP status 503");
        }
    }

    @Test
    void theFailuresOfRequestsAndHandlersAreToldApart() throws IOException {
        HttpServer host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        host.createContext("/", exchange -> {
            exchange.sendResponseHeaders(
                    Integer.parseInt(exchange.getRequestURI().getPath().substring(1)), -1);
            exchange.close();
        });
        host.start();
        String address = "127.0.0.1:" + host.getAddress().getPort();
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.configure(builder -> builder.allowHttp(address)).handler("mail", task -> {
                throw new IllegalStateException("No mailbox for " + task.input(String.class));
            });
            rig.publish("""
                    key: notify
                    start: ask
                    steps:
                      ask: { type: http, url: "= url", retry: { attempts: 1 }, next: mail }
                      mail: { type: task, handler: mail, input: "= name", retry: { attempts: 1 }, next: done }
                      done: { type: end }
                    """);
            Map.of("Sales", 200, "Support", 200, "a", 429, "b", 500, "c", 500, "d", 404)
                    .forEach((name, status) ->
                            rig.start("notify", Map.of("name", name, "url", "http://" + address + "/" + status)));
            rig.start("notify");

            assertThat(rig.sluice().incidents().query().causes())
                    .extracting(cause -> cause.incidents() + " " + cause.failure())
                    .containsExactlyInAnyOrder(
                            "2 IllegalStateException",
                            "2 HTTP status 500",
                            "1 HTTP status 429",
                            "1 The error http-404",
                            "1 The expression = url");
        } finally {
            host.stop(0);
        }
    }

    private static void fail(Rig rig, String instance, String message) {
        rig.sluice()
                .tasks()
                .fail(
                        Objects.requireNonNull(
                                rig.get(instance).waits().getFirst().taskId()),
                        null,
                        message);
    }

    /** Read two at a time, and held against the count. */
    private static List<String> ids(Rig rig, UnaryOperator<InstanceQuery> conditions) {
        InstanceQuery query = conditions.apply(rig.sluice().instances().query());
        List<String> ids = new ArrayList<>();
        String cursor = null;
        do {
            Page<Instance> page = query.page(2, cursor);
            page.items().forEach(instance -> ids.add(instance.id()));
            cursor = page.next();
        } while (cursor != null);
        assertThat(query.count()).isEqualTo(ids.size());
        return ids;
    }
}
