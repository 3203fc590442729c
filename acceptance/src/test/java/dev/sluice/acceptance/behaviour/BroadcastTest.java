package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Limits;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clock never moves here unless a test says so: what counts is the order of things, not their times. */
class BroadcastTest {
    private static final Event RECALL = Event.of("recall").broadcast(true);
    private static final String HEAR = """
        key: %s
        start: hear
        steps:
          hear: { type: receive, event: recall, %s next: done }
          done: { type: end }
        """;
    private static final String WATCH = """
        key: watch
        start: work
        steps:
          work:
            type: external
            next: done
            catch:
              told: { event: recall, interrupt: false, result: last, next: note }
              late: { after: 1h, next: done }
          note: { type: set, set: { seen: "= append(seen, last)" }, next: done }
          done: { type: end }
        """;

    @OnEveryStore
    void itReachesEveryWaitInEveryFlowWhateverItsKeyAndIsNotKept(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(HEAR.formatted("plain", "since: any,"));
            rig.publish(HEAR.formatted("many", "key: = keys, result: answers,"));
            List<String> waiting = List.of(
                    rig.start("plain"),
                    rig.start(NewInstance.of("plain").businessKey("a")),
                    rig.start(NewInstance.of("plain").businessKey("a")),
                    rig.start(NewInstance.of("plain").businessKey("other")),
                    rig.start(
                            "many",
                            Map.of(
                                    "keys",
                                    IntStream.range(0, 100)
                                            .mapToObj(key -> "k" + key)
                                            .toList())),
                    rig.start("many", Map.of("keys", List.of("x", "y", "z"))));
            rig.send(Event.of("recall").key("x").data("own"));

            Events.Receipt receipt =
                    rig.otherNode().events().send(RECALL.key("a").data("all"));
            rig.settle();

            assertThat(receipt.outcome()).isEqualTo(Events.Outcome.BROADCAST);
            assertThat(waiting).allSatisfy(id -> {
                assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
                assertThat(rig.history(id, "event.received"))
                        .filteredOn(event -> receipt.id().equals(event.data().get("id")))
                        .singleElement()
                        .satisfies(event -> assertThat(event.data()).containsEntry("broadcast", true));
            });
            assertThat(rig.get(waiting.getLast()).variables())
                    .containsEntry("answers", Map.of("x", "own", "y", "all", "z", "all"));
            assertThat(rig.waitingAt(rig.start(NewInstance.of("plain").businessKey("a"))))
                    .containsExactly("hear");
            assertThat(rig.sluice().events().kept().flow("many").list()).isEmpty();
            assertThat(rig.node().store.scanDocuments(Shelf.ROLLOUTS, "", null, 10))
                    .isEmpty();
        }
    }

    @OnEveryStore
    void itReachesAFlowThatHasBegunToWaitForItSinceTheSendersNodeLastSawIt(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(HEAR.formatted("early", ""));
            rig.publish(HEAR.formatted("late", "").replace("recall", "other"));
            Sluice sender = rig.otherNode();
            sender.instances().start(NewInstance.of("late"));
            rig.settle();
            rig.publish(HEAR.formatted("late", ""));
            List<String> waiting = List.of(rig.start("early"), rig.start("late"));

            sender.events().send(RECALL);
            rig.settle();

            assertThat(waiting).allMatch(id -> rig.get(id).state() == Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void eachTriggerStartsAnInstanceThatDoesNotGetItAndARepeatDoesNothing(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(HEAR.formatted("started", "") + """
                triggers:
                  one: { event: recall }
                  two: { event: recall }
                  never: { event: recall, when: = false }
                """);

            rig.send(RECALL.id("first"));

            assertThat(rig.send(RECALL.id("first")).duplicate()).isTrue();
            assertThat(rig.sluice().instances().query().atStep("hear").count()).isEqualTo(2);
            assertThat(rig.sluice().instances().query().count()).isEqualTo(2);
            assertThat(rig.send(Event.of("other").broadcast(true)).outcome()).isEqualTo(Events.Outcome.UNWANTED);
        }
    }

    @OnEveryStore
    void aLoopBackAndAChildThatItBringsAboutDoNotGetIt(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(HEAR.formatted("z-child", ""));
            rig.publish("""
                key: caller
                start: hear
                steps:
                  hear: { type: receive, event: recall, next: call }
                  call: { type: call, flow: z-child, next: hear }
                """);
            rig.publish("""
                key: loop
                start: hear
                steps:
                  hear: { type: receive, event: recall, since: any, next: hear }
                """);
            String caller = rig.start("caller");
            String loop = rig.start("loop");

            rig.send(RECALL);

            assertThat(rig.waitingAt(caller)).containsExactly("call");
            assertThat(rig.path(loop)).containsExactly("hear");
            rig.send(RECALL);
            assertThat(rig.path(caller)).containsExactly("hear", "call");
            assertThat(rig.path(loop)).containsExactly("hear", "hear");
        }
    }

    @OnEveryStore
    void anEmitReachesTheWaitsBesideItAndNotThoseAfterIt(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(HEAR.formatted("other", ""));
            rig.publish("""
                key: sender
                start: both
                steps:
                  both: { type: fork, branches: [tell, beside], join: met }
                  tell: { type: emit, event: recall, broadcast: true, data: { lot: 7 }, next: after }
                  after: { type: receive, event: recall, next: met }
                  beside: { type: receive, event: recall, next: met }
                  met: { type: join, next: done }
                  done: { type: end }
                """);
            String other = rig.start("other");

            String sender = rig.start("sender");

            assertThat(rig.waitingAt(sender)).containsExactlyInAnyOrder("after", "met");
            assertThat(rig.get(other).variables()).containsEntry("lot", 7);
        }
    }

    @OnEveryStore
    void aCatchThatDoesNotInterruptGetsEachOnceAndInOrder(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish(WATCH);
            String id = rig.start(NewInstance.of("watch").businessKey("k").variables(Map.of("seen", List.of())));

            IntStream.range(0, 10).forEach(n -> nodes.get(n % 2).events().send(RECALL.data(n)));
            rig.settle();

            assertThat(rig.get(id).variables())
                    .containsEntry("seen", IntStream.range(0, 10).boxed().toList());
        }
    }

    @OnEveryStore
    void whatWouldEndTheWaitBeforeTheSweepHasComeHandsItOverFirst(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(WATCH);
            String id = rig.start("watch", Map.of("seen", List.of()));
            String task = rig.get(id).waits().getFirst().taskId();
            rig.node().setAccepting(false);

            rig.sluice().events().send(RECALL.data("early"));
            assertThat(rig.history(id, "event.received")).isEmpty();
            rig.sluice().tasks().complete(task, Map.of());

            assertThat(rig.path(id)).containsSubsequence("note", "work");
            assertThat(rig.get(id).variables()).containsEntry("seen", List.of("early"));
        }
    }

    @OnEveryStore
    void aWaitThatAMigrationAddsGetsWhatIsSentAfterThePublishHoweverLateTheRolloutIs(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(WATCH);
            rig.publish(WATCH.replace("event: recall", "event: other"));
            String id = rig.start("watch", Map.of("seen", List.of()));
            rig.node().setAccepting(false);

            rig.sluice().events().send(RECALL.data("before"));
            rig.publish(WATCH, InFlight.MIGRATE);
            rig.sluice().events().send(RECALL.data("after"));
            rig.node().setAccepting(true);
            rig.settle();

            assertThat(rig.get(id).variables()).containsEntry("seen", List.of("after"));
        }
    }

    @OnEveryStore
    void aStoppedFlowAndAPausedInstanceGetItAndGoOnLater(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(HEAR.formatted("plain", ""));
            String held = rig.start("plain");
            String paused = rig.start("plain");
            rig.sluice().instances().pause(paused);
            rig.sluice().flows().stop("plain");

            rig.send(RECALL);

            assertThat(List.of(held, paused))
                    .allSatisfy(id -> assertThat(rig.path(id)).containsExactly("hear"));
            rig.sluice().flows().start("plain");
            rig.sluice().instances().resume(paused);
            rig.settle();
            assertThat(List.of(held, paused))
                    .allSatisfy(id -> assertThat(rig.path(id)).containsExactly("hear", "done"));
        }
    }

    @OnEveryStore
    void theWaitsInsideAScopeGetItBeforeTheCatchesThatEndThem(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                key: nested
                start: each
                catch:
                  outermost: { event: recall, next: again }
                steps:
                  each:
                    type: scope
                    forEach: [1, 2]
                    start: hear
                    steps:
                      hear: { type: receive, event: recall, next: heard }
                      heard: { type: end }
                    next: done
                    catch:
                      item: { event: recall, next: heard }
                      loop: { event: recall, next: done }
                      note: { event: recall, interrupt: false, next: done }
                  again: { type: receive, event: recall, next: done }
                  done: { type: end }
                """);
            String id = rig.start("nested");

            rig.send(RECALL);

            assertThat(rig.history(id, "event.received"))
                    .extracting(event -> event.data().getOrDefault("catch", "own"))
                    .containsExactly("own", "own", "item", "item", "note", "loop", "outermost");
            assertThat(rig.waitingAt(id)).contains("again");
        }
    }

    /** Small data goes to all in one commit, and large data in several. */
    @ParameterizedTest
    @CsvSource({"1, false", "10000, true"})
    void allTheWaitsOfAWideInstanceGetItBeforeAnyEndsTheOthers(int chars, boolean takesSeveral) {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            List<String> branches =
                    IntStream.range(0, 250).mapToObj(n -> "hear" + n).toList();
            rig.publish("""
                key: wide
                start: all
                steps:
                  all: { type: fork, branches: %s, join: first }
                  first: { type: join, wait: any, next: done }
                  done: { type: end }
                """.formatted(branches)
                    + branches.stream()
                            .map("  %s: { type: receive, event: recall, next: first }\n"::formatted)
                            .collect(Collectors.joining()));
            String id = rig.start("wide");

            rig.send(RECALL.data("d".repeat(chars)));

            assertThat(rig.history(id, "event.received")).hasSize(250);
            assertThat(rig.node().store.findOutbox(id, 0, 1_000).stream()
                                    .filter(commit -> commit.body().contains("event.received"))
                                    .count()
                            > 1)
                    .isEqualTo(takesSeveral);
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @Test
    void anInstanceWithNoRoomForTheDataKeepsItsCopyUntilItIsRepaired() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.configure(
                    builder -> builder.limits(Limits.defaults().with(Limits.Name.INSTANCE_VARIABLES_BYTES, 3_000)));
            rig.publish(HEAR.formatted("many", "key: [x, y], result: answers,"));
            String id = rig.start("many", Map.of("ballast", "b".repeat(2_000)));

            rig.send(RECALL.key("neither").data("d".repeat(1_000)));
            rig.sluice().instances().changeVariables(id, Map.of(), List.of("ballast"));
            rig.sluice().incidents().retry(rig.openIncidents(id).getFirst().id());
            rig.settle();

            assertThat(rig.get(id).variables())
                    .containsEntry("answers", Map.of("x", "d".repeat(1_000), "y", "d".repeat(1_000)));
            assertThat(rig.history(id, "event.received")).hasSize(1);
        }
    }

    @Test
    void itWaitsForTheUpgradeToBeFinished() {
        try (Sluice sluice =
                Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1)).build()) {
            sluice.flows().publish(FlowFile.of(HEAR.formatted("plain", "")), InFlight.KEEP);
            FlowFile sender =
                    FlowFile.of(HEAR.formatted("sender", "broadcast: true,").replace("receive", "emit"));

            assertRefused(
                    SluiceException.Code.UPGRADE_UNFINISHED,
                    "A broadcast",
                    () -> sluice.events().send(RECALL));
            assertRefused(
                    SluiceException.Code.UPGRADE_UNFINISHED,
                    "/hear/broadcast",
                    () -> sluice.flows().publish(sender, InFlight.KEEP));
        }
    }

    @Test
    void itCannotBeSentToOneInstance() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(HEAR.formatted("plain", ""));
            String id = rig.start("plain");

            assertRefused(
                    SluiceException.Code.BAD_REQUEST,
                    "cannot be sent to one",
                    () -> rig.sluice().events().sendTo(id, RECALL));
        }
    }
}
