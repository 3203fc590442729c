package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.ALREADY_CLAIMED;
import static dev.sluice.SluiceException.Code.FORBIDDEN;
import static dev.sluice.SluiceException.Code.INVALID_ANSWER;
import static dev.sluice.SluiceException.Code.NOT_FOUND;
import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.Actor;
import dev.sluice.ExternalTask;
import dev.sluice.InFlight;
import dev.sluice.InvalidAnswerException;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Tasks;
import dev.sluice.Warning;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuardedTaskTest {
    private static final String APPROVAL = """
        key: approval
        calendar: { hours: "09:00-17:00" }
        start: approve
        steps:
          approve:
            type: external
            name: Approve the order
            description: = "Order " + string(orderId) + " is above the limit."
            input: { total: = total }
            candidates: [managers]
            due: 2 working days
            form:
              type: object
              required: [approved]
              properties:
                approved: { type: boolean, title: = is it right? }
                reason: { type: string, maxLength: 5 }
            next: done
          done: { type: end }
        """;
    private static final Map<String, Object> YES = Map.of("approved", true);

    @OnEveryStore
    void onlyACandidateSeesItAndOnlyItsAssigneeAnswers(TestStore store) {
        try (Rig rig = new Rig(store)) {
            assertThat(rig.publish(APPROVAL).warnings())
                    .extracting(Warning::path)
                    .containsExactly("/steps/approve/description", "/steps/approve/input/total");
            String id = start(rig);
            Tasks first = as(rig, "first", "managers");
            Tasks second = as(rig, "second", "managers");
            Tasks outsider = as(rig, "outsider", "clerks");
            Tasks operator =
                    rig.sluice().actingAs(Actor.named("operator").operator()).tasks();
            ExternalTask task = first.query().list().getFirst();
            assertThat(task)
                    .extracting(
                            ExternalTask::name,
                            ExternalTask::description,
                            ExternalTask::businessKey,
                            ExternalTask::candidates,
                            ExternalTask::dueAt)
                    .containsExactly(
                            "Approve the order",
                            "Order 7 is above the limit.",
                            "o-7",
                            List.of("managers"),
                            Instant.parse("2027-01-06T09:00:00Z"));
            assertThat(task.form()).containsEntry("required", List.of("approved"));

            assertThat(outsider.query().list()).isEmpty();
            assertThat(outsider.query().instance(id).count()).isZero();
            assertRefused(NOT_FOUND, "no task", () -> outsider.get(task.id()));
            assertRefused(NOT_FOUND, "no task", () -> outsider.claim(task.id(), "outsider"));
            assertRefused(NOT_FOUND, "no task", () -> outsider.complete(task.id(), YES));
            assertRefused(NOT_FOUND, "no task", () -> outsider.fail(task.id(), null, "no"));
            assertRefused(FORBIDDEN, "someone else", () -> first.claim(task.id(), "outsider"));
            assertRefused(FORBIDDEN, "candidate", () -> operator.complete(task.id(), YES));

            first.claim(task.id(), "first");
            assertThat(second.query().count()).isZero();
            for (Runnable call : List.<Runnable>of(
                    () -> second.get(task.id()),
                    () -> second.claim(task.id(), "second"),
                    () -> second.unclaim(task.id()),
                    () -> second.complete(task.id(), YES),
                    () -> second.fail(task.id(), null, "no"),
                    () -> rig.sluice().tasks().complete(task.id(), YES))) {
                assertRefused(ALREADY_CLAIMED, "first", call);
            }
            assertRefused(FORBIDDEN, "operator", () -> first.reassign(task.id(), "second"));
            operator.reassign(task.id(), "outsider");
            assertThat(outsider.query().answerable().list())
                    .extracting(ExternalTask::id)
                    .containsExactly(task.id());
            outsider.complete(task.id(), YES);
            outsider.complete(task.id(), YES);
            assertRefused(ALREADY_CLAIMED, "answered by \"outsider\"", () -> first.complete(task.id(), YES));
            assertRefused(
                    NOT_FOUND, "no task", () -> as(rig, "stranger", "clerks").complete(task.id(), YES));
            assertThat(operator.query().count()).isZero();
        }
    }

    @Test
    void anAnswerThatDoesNotFitLeavesTheTask() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(APPROVAL);
            String id = start(rig);
            assertThatThrownBy(() ->
                            rig.complete(id, "approve", Map.of("approved", "yes", "total", 1, "reason", "too long")))
                    .isInstanceOfSatisfying(
                            InvalidAnswerException.class,
                            misfit -> assertThat(misfit.problems())
                                    .extracting(problem -> problem.path() + " " + problem.message())
                                    .containsExactlyInAnyOrder(
                                            "/approved This must be true or false",
                                            "/total The form has no such field",
                                            "/reason This may have at most 5 characters"));
            assertRefused(
                    INVALID_ANSWER, "/approved: This needs an answer", () -> rig.complete(id, "approve", Map.of()));
            rig.complete(id, "approve", YES);
            assertThat(rig.get(id).variables()).containsEntry("total", 900).containsEntry("approved", true);
        }
    }

    @OnEveryStore
    void ofFiftyWhoClaimOrAnswerAtOnceOneSucceedsAndTheOthersAreToldWho(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(APPROVAL);
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            for (int claimers : List.of(0, 25, 50)) {
                String id = start(rig);
                String task = rig.waitAt(id, "approve").taskId();
                List<String> winners = new CopyOnWriteArrayList<>();
                List<SluiceException> refusals = new CopyOnWriteArrayList<>();
                Rig.race(IntStream.range(0, 50)
                        .<Runnable>mapToObj(n -> () -> {
                            String name = "person " + n;
                            Tasks tasks = nodes.get(n % 2)
                                    .actingAs(Actor.named(name).groups(List.of("managers")))
                                    .tasks();
                            try {
                                if (n < claimers) {
                                    tasks.claim(task, name);
                                } else {
                                    tasks.complete(task, YES);
                                }
                                winners.add(name);
                            } catch (SluiceException e) {
                                refusals.add(e);
                            }
                        })
                        .toList());

                assertThat(winners).hasSize(1);
                assertThat(refusals).hasSize(49).allSatisfy(refusal -> {
                    assertThat(refusal.code()).isEqualTo(ALREADY_CLAIMED);
                    assertThat(refusal).hasMessageContaining('"' + winners.getFirst() + '"');
                });
                assertThat(rig.sluice().instances().history(id).stream()
                                .flatMap(event -> Stream.ofNullable(event.data().get("by")))
                                .distinct())
                        .containsExactly(winners.getFirst());
            }
        }
    }

    @OnEveryStore
    void aTaskKeepsItsVersionsFormUntilItIsMigrated(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(
                    "{key: approval, start: approve, steps: {approve: {type: external, description: = as it is, next:"
                            + " done}, done: {type: end}}}");
            String id = start(rig);
            Tasks clerk = as(rig, "clerk", "clerks");
            rig.publish(APPROVAL);
            assertThat(clerk.query().list())
                    .extracting(ExternalTask::description, ExternalTask::form)
                    .containsExactly(tuple("= as it is", null));

            rig.advance("1d");
            rig.publish(APPROVAL, InFlight.MIGRATE);
            rig.settle();
            assertThat(clerk.query().count()).isZero();
            assertThat(as(rig, "manager", "managers").query().list())
                    .extracting(ExternalTask::dueAt)
                    .containsExactly(Instant.parse("2027-01-06T09:00:00Z"));
            assertRefused(INVALID_ANSWER, "approved", () -> rig.complete(id, "approve", Map.of()));
            rig.sluice().instances().cancel(id);
            rig.settle();
            assertThat(rig.sluice().tasks().query().count()).isZero();
        }
    }

    @Test
    void aStartByHandMustFitTheFlowsForm() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish("form: { required: [orderId], properties: { orderId: { type: integer } } }\n" + APPROVAL);
            NewInstance request = NewInstance.of("approval").variables(Map.of("orderId", "seven"));
            assertRefused(INVALID_ANSWER, "/orderId: This must be a whole number", () -> rig.start(request.byHand()));
            rig.start(request);
            rig.start(request.byHand().variables(Map.of("orderId", 7)));
            assertThat(rig.sluice().instances().query().count()).isEqualTo(2);
        }
    }

    private static String start(Rig rig) {
        return rig.start(NewInstance.of("approval").businessKey("o-7").variables(Map.of("orderId", 7, "total", 900)));
    }

    private static Tasks as(Rig rig, String name, String group) {
        return rig.sluice().actingAs(Actor.named(name).groups(List.of(group))).tasks();
    }
}
