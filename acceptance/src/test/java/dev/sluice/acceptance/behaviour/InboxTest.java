package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Actor;
import dev.sluice.ExternalTask;
import dev.sluice.Page;
import dev.sluice.TaskQuery;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

class InboxTest {
    private static final List<String> STEPS = List.of(
            "candidates: [a]",
            "candidates: [a, b], due: = due",
            "candidates: = groups",
            "form: {}, due: = due",
            "due: = due",
            "name: Plain",
            "topic: work");
    private static final List<Actor> PEOPLE = List.of(
            Actor.named("one").groups(List.of("a")),
            Actor.named("two").groups(List.of("a", "b", "c")),
            Actor.named("three").groups(List.of("c")).operator(),
            Actor.named("four").groups(List.of("b")).flows(List.of("f1", "f2", "f5")));

    /** The model has every task as the application sees it, and applies the rules to each. */
    @OnEveryStore
    void everyViewHasTheRightTasksInOrderAndTheirTotal(TestStore store) {
        Random random = new Random(21);
        try (Rig rig = new Rig(store)) {
            for (int i = 0; i < STEPS.size(); i++) {
                rig.publish(
                        "{key: f%d, start: s, steps: {s: {type: external, input: = word, %s, next: z}, z: {type: end}}}"
                                .formatted(i, STEPS.get(i)));
            }
            List<ExternalTask> all = new ArrayList<>();
            for (int n = 0; n < 60; n++) {
                rig.clock.advance(Duration.ofMillis(random.nextInt(3)));
                String task = rig.sluice()
                        .instances()
                        .start(
                                "f" + n % STEPS.size(),
                                Map.of(
                                        "due",
                                                random.nextBoolean()
                                                        ? random.nextInt(1, 5) + "h"
                                                        : "2026-0" + random.nextInt(1, 4) + "-01",
                                        "word", random.nextBoolean() ? "Crème brûlée" : "soup",
                                        "groups",
                                                List.of(List.of("a", "c"), List.of("b", "c"), List.of("b"))
                                                        .get(random.nextInt(3))))
                        .waits()
                        .getFirst()
                        .taskId();
                boolean claims = n % STEPS.size() < 6 && random.nextInt(3) == 0;
                all.add(
                        claims
                                ? rig.sluice()
                                        .tasks()
                                        .claim(
                                                task,
                                                PEOPLE.get(random.nextInt(4)).name())
                                : rig.sluice().tasks().get(task));
                if (n == 40) {
                    rig.node().foldCounters();
                }
            }
            all.sort(Comparator.comparing(ExternalTask::dueAt, Comparator.nullsLast(Comparator.naturalOrder()))
                    .thenComparing(task -> task.dueAt() == null ? task.createdAt() : Instant.EPOCH)
                    .thenComparing(ExternalTask::id));

            assertFinds(rig.sluice().tasks().query(), all.stream());
            for (Actor person : PEOPLE) {
                Predicate<ExternalTask> isAsked = task -> task.topic() == null
                        && (task.assignee() != null
                                ? task.assignee().equals(person.name())
                                : task.candidates().isEmpty()
                                        || !Collections.disjoint(task.candidates(), person.groups()));
                List<ExternalTask> seen = all.stream()
                        .filter(task -> person.flows() == null || person.flows().contains(task.flow()))
                        .filter(task -> !task.guarded() || person.isOperator() || isAsked.test(task))
                        .toList();
                Supplier<TaskQuery> query = rig.sluice().actingAs(person).tasks()::query;
                assertFinds(query.get(), seen.stream());
                assertFinds(query.get().answerable(), seen.stream().filter(isAsked));
                assertFinds(
                        query.get().unclaimed(),
                        seen.stream().filter(task -> task.topic() == null && task.assignee() == null));
                assertFinds(query.get().assignee("two"), seen.stream().filter(task -> "two".equals(task.assignee())));
                assertFinds(
                        query.get().flow("f2"),
                        seen.stream().filter(task -> task.flow().equals("f2")));
                assertFinds(
                        query.get().containing("BRULEE creme"),
                        seen.stream().filter(task -> !task.input().equals("soup")));
                assertThat(query.get().variable("word", "soup").count())
                        .isEqualTo(seen.stream()
                                .filter(task -> task.input().equals("soup"))
                                .count());
            }
        }
    }

    private static void assertFinds(TaskQuery query, Stream<ExternalTask> tasks) {
        List<ExternalTask> expected = tasks.toList();
        List<ExternalTask> paged = new ArrayList<>();
        String cursor = null;
        do {
            Page<ExternalTask> page = query.page(9, cursor);
            paged.addAll(page.items());
            cursor = page.next();
        } while (cursor != null);
        assertThat(paged).containsExactlyElementsOf(expected);
        assertThat(query.count()).isEqualTo(expected.size());
    }
}
