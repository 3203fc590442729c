package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Change;
import dev.sluice.Draft;
import dev.sluice.DraftConflictException;
import dev.sluice.DraftConflictException.Conflict;
import dev.sluice.DraftEdit;
import dev.sluice.DraftEdit.Kind;
import dev.sluice.Drafts;
import dev.sluice.FlowFile;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Problem;
import dev.sluice.Publication;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.draft.Patch;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

final class DraftsTest {
    private static final String AFTER = "/steps/wait/after";

    @OnEveryStore
    void independentEditsMergeAndAClashGivesBothValues(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            Drafts a = as(rig.sluice(), "a");
            Drafts b = as(rig.otherNode(), "b");
            long base = b.get("f").revision();

            set(a, base, AFTER, "2h");
            Draft merged = set(b, base, "/name", "F");

            assertThat(at(merged, AFTER)).isEqualTo("2h");
            assertThat(merged.authors()).containsExactly("a", "b");
            for (Drafts author : List.of(a, b)) {
                DraftConflictException clash = catchThrowableOfType(
                        DraftConflictException.class,
                        () -> author.edit("f", base, Map.of(AFTER, "3h", "/description", "lost"), List.of()));
                assertThat(clash.conflicts()).containsExactly(new Conflict(AFTER, "3h", "2h"));
            }
            assertRefused(
                    Code.INVALID_FLOW,
                    "aftr",
                    () -> a.edit("f", base, Map.of("/description", "lost", "/steps/wait/aftr", "1h"), List.of()));
            assertRefused(Code.INVALID_FLOW, "must stay", () -> set(a, base, "/key", "g"));
            assertRefused(Code.TOO_LARGE, "draft", () -> set(a, base, "/description", "x".repeat(1 << 20)));
            assertRefused(Code.BAD_REQUEST, "revision", () -> set(a, 99, "/name", "G"));
            assertRefused(Code.DRAFT_CONFLICT, "/start", () -> set(a, 0, "/start", "done"));
            assertThat(a.get("f")).isEqualTo(merged);
        }
    }

    @OnEveryStore
    void equalEditsWithIdsAreTwoAndTheHistoryTellsWhichArrived(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            Drafts drafts = as(rig.sluice(), "a");
            Map<String, Object> step = Map.of("/steps/external", Map.of("type", "external"));

            drafts.edit("f", 1, step, List.of(), "first");

            assertRefused(Code.DRAFT_CONFLICT, "/steps/external", () -> drafts.edit("f", 1, step, List.of(), "second"));
            assertThat(history(drafts)).extracting(DraftEdit::id).containsExactly(null, "first");
        }
    }

    @OnEveryStore
    void aPublishOrRollbackThatNamesTheVersionItSawUndoesNoLaterOne(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Flows a = rig.sluice().flows();
            Flows b = rig.otherNode().flows();
            a.publish(FlowFile.of(flow("1h")), InFlight.KEEP, 0);
            a.publish(FlowFile.of(flow("2h")), InFlight.KEEP, 1);
            b.publish(FlowFile.of(flow("3h")), InFlight.KEEP, 2);

            assertRefused(Code.STALE, "version 3", () -> a.rollBack("f", 1, InFlight.RETIME, 2));
            assertRefused(Code.STALE, "version 3", () -> a.publish(FlowFile.of(flow("4h")), InFlight.KEEP, 0));
            assertThat(a.rollBack("f", 1, InFlight.KEEP, 3).version()).isEqualTo(4);
            assertThat(b.rollBack("f", 2, InFlight.KEEP, 4).version()).isEqualTo(5);
        }
    }

    @OnEveryStore
    void aNewFlowIsSavedUnfinishedAndPublishedOnceWhole(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Drafts drafts = as(rig.sluice(), "a");
            assertRefused(Code.NOT_FOUND, "draft", () -> drafts.get("f"));
            assertRefused(Code.INVALID_FLOW, "key", () -> drafts.edit("f/g", 0, Map.of(), List.of()));
            Draft begun = set(drafts, 0, "/name", "Dropped");
            drafts.discard("f", begun.revision());
            assertRefused(Code.NOT_FOUND, "draft", () -> set(drafts, begun.revision(), "/name", "Late"));

            Draft unfinished = set(drafts, 0, "/start", "done");
            assertThat(unfinished.problems()).extracting(Problem::path).contains("/steps");
            assertThat(drafts.unpublished()).containsExactly(unfinished);
            assertRefused(Code.INVALID_FLOW, "steps", () -> drafts.publish("f", unfinished.revision(), InFlight.KEEP));
            assertRefused(Code.DRAFT_CONFLICT, "review", () -> drafts.publish("f", begun.revision(), InFlight.KEEP));
            assertThat(rig.sluice().flows().list()).isEmpty();

            Draft whole = drafts.edit(
                    "f",
                    unfinished.revision(),
                    Map.of("/steps/done/type", "end", "/layout/done", Map.of("x", 1, "y", 2)),
                    List.of());
            assertThat(drafts.publish("f", whole.revision(), InFlight.KEEP)).isEqualTo(new Publication("f", 1, true));
            assertThat(drafts.publish("f", whole.revision(), InFlight.KEEP)).isEqualTo(new Publication("f", 1, false));
            assertThat(rig.sluice().flows().version("f", 1).flow()).isEqualTo(whole.flow());
            assertThat(rig.get(rig.start("f")).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(drafts.unpublished()).isEmpty();
            assertHistoryGivesTheDraft(drafts);
        }
    }

    @OnEveryStore
    void whoeverReviewedIsAskedToReviewAgainAfterAnotherEdit(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            String id = rig.start("f");
            Drafts a = as(rig.sluice(), "a");
            Drafts b = as(rig.otherNode(), "b");
            Draft byA = set(a, 1, AFTER, "2h");
            Drafts.Review review = b.preview("f", set(b, 1, "/name", "F").revision(), InFlight.RETIME);
            assertThat(review.draft().authors()).containsExactly("a", "b");
            assertThat(review.preview().impact().later()).isOne();

            Draft again = set(a, byA.revision(), AFTER, "3h");

            assertRefused(
                    Code.DRAFT_CONFLICT,
                    "review it again",
                    () -> b.publish("f", review.draft().revision(), InFlight.RETIME));
            assertThat(rig.sluice().flows().get("f").version()).isOne();
            b.publish("f", again.revision(), InFlight.RETIME);
            rig.settle();
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(3));
            assertThat(rig.sluice().flows().version("f", 2).publishedBy()).isEqualTo("b");
            assertThat(a.get("f").authors()).isEmpty();
        }
    }

    @OnEveryStore
    void aDraftFollowsPublishedFilesUnlessItHasEdits(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.sluice().flows().load(List.of(FlowFile.of(flow("1h"))));
            Drafts drafts = as(rig.otherNode(), "a");
            set(drafts, 1, "/layout/wait", Map.of("x", 5, "y", 6));
            rig.publish(flow("2h"));
            Draft followed = drafts.get("f");
            assertThat(List.of(at(followed, AFTER), at(followed, "/layout/wait/x")))
                    .containsExactly("2h", "5");
            assertThat(followed.stale()).isFalse();
            assertRefused(Code.DRAFT_CONFLICT, AFTER, () -> set(drafts, 1, AFTER, "9h"));

            Draft edited = set(drafts, followed.revision(), "/name", "F");
            rig.publish(flow("2h"), InFlight.RETIME);
            assertThat(drafts.get("f")).isEqualTo(edited);
            rig.publish(flow("3h"));

            Drafts.Review review = drafts.preview("f", edited.revision(), InFlight.KEEP);
            assertThat(review.draft().stale()).isTrue();
            assertThat(review.draft().baseVersion()).isEqualTo(2);
            assertThat(review.preview().changes()).contains(new Change(AFTER, Change.Kind.CHANGED, "3h", "2h"));
            assertRefused(Code.DRAFT_CONFLICT, "review", () -> drafts.publish("f", edited.revision(), InFlight.KEEP));
            assertRefused(Code.DRAFT_CONFLICT, "review", () -> drafts.discard("f", edited.revision()));

            drafts.discard("f", review.draft().revision());
            assertThat(drafts.get("f").flow())
                    .isEqualTo(rig.sluice().flows().version("f", 3).flow());
            assertThat(drafts.get("f").stale()).isFalse();
            assertThat(drafts.history("f", 0, 100))
                    .extracting(DraftEdit::kind)
                    .containsExactly(
                            Kind.PUBLISHED, Kind.EDITED, Kind.PUBLISHED, Kind.EDITED, Kind.OUTDATED, Kind.DISCARDED);
            assertHistoryGivesTheDraft(drafts);
        }
    }

    @OnEveryStore
    void anEditThatRacesAPublishIsNeitherPublishedNorLost(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            Drafts a = as(rig.sluice(), "a");
            Drafts b = as(rig.otherNode(), "b");
            for (int round = 0; round < 20; round++) {
                String late = "late " + round;
                Draft reviewed = set(a, a.get("f").revision(), AFTER, (round + 2) + "h");
                Rig.race(() -> set(b, reviewed.revision(), "/name", late), () -> {
                    try {
                        int version = a.publish("f", reviewed.revision(), InFlight.KEEP)
                                .version();
                        assertThat(rig.sluice().flows().version("f", version).flow())
                                .isEqualTo(reviewed.flow());
                    } catch (DraftConflictException movedOn) {
                        assertThat(a.get("f").baseVersion()).isEqualTo(reviewed.baseVersion());
                    }
                });
                assertThat(a.get("f").flow()).containsEntry("name", late);
                assertThat(a.get("f").baseVersion())
                        .isEqualTo(rig.sluice().flows().get("f").version());
            }
        }
    }

    @OnEveryStore
    void eachEditOfFiftyEditorsIsInTheHistoryOrWasAnsweredWithAClash(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            Map<String, Long> accepted = new ConcurrentHashMap<>();
            AtomicInteger clashed = new AtomicInteger();

            Rig.race(IntStream.range(0, 50)
                    .<Runnable>mapToObj(editor -> () -> {
                        Drafts drafts = as(nodes.get(editor % 2), "e" + editor);
                        Random random = new Random(editor);
                        long seen = 1;
                        for (int edit = 0; edit < 40; edit++) {
                            String value = "e" + editor + "/" + edit + "/after/" + seen;
                            try {
                                seen = set(drafts, seen, "/metadata/" + random.nextInt(60), value)
                                        .revision();
                                accepted.put(value, seen);
                            } catch (DraftConflictException clash) {
                                assertThat(clash.conflicts())
                                        .singleElement()
                                        .satisfies(conflict -> assertThat(conflict.theirs())
                                                .isNotNull()
                                                .isNotEqualTo(conflict.yours()));
                                clashed.incrementAndGet();
                                seen = drafts.get("f").revision();
                            }
                        }
                    })
                    .toList());

            Drafts drafts = rig.sluice().flows().drafts();
            Map<String, Long> recorded = new HashMap<>();
            Map<String, Long> lastWritten = new HashMap<>();
            history(drafts).stream()
                    .skip(1)
                    .forEach(edit -> edit.set().forEach((path, value) -> {
                        String text = (String) value;
                        assertThat(text).startsWith(edit.author() + "/");
                        assertThat(lastWritten.getOrDefault(path, 0L))
                                .as("%s saw what it replaced", text)
                                .isLessThanOrEqualTo(Long.parseLong(text.replaceAll(".*/", "")));
                        lastWritten.put(path, edit.revision());
                        recorded.put(text, edit.revision());
                    }));
            assertThat(recorded).isEqualTo(accepted).hasSize(2_000 - clashed.get());
            assertThat(clashed.get()).isBetween(1, 1_900);
            assertHistoryGivesTheDraft(drafts);
        }
    }

    @OnEveryStore
    void aFlowWhoseDraftIsInvalidCanBeStopped(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            Draft invalid = set(as(rig.sluice(), "a"), 1, "/start", "nowhere");
            assertThat(invalid.problems()).isNotEmpty();

            rig.otherNode().flows().stop("f");

            assertRefused(Code.FLOW_STOPPED, "stopped", () -> rig.start("f"));
            rig.restart();
            assertRefused(Code.FLOW_STOPPED, "stopped", () -> rig.start("f"));
            assertThat(rig.sluice().flows().drafts().get("f")).isEqualTo(invalid);
        }
    }

    @OnEveryStore
    void editorsAreListedUntilTheyLeaveOrFallSilent(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("1h"));
            Drafts a = as(rig.sluice(), "a");
            Drafts b = as(rig.otherNode(), "b");
            set(a, 1, "/name", "F");
            rig.advance("20s");
            b.join("f");
            assertThat(a.editors("f")).containsExactly("a", "b");
            rig.advance("10s");
            assertThat(a.editors("f")).containsExactly("b");
            b.leave("f");
            assertThat(a.editors("f")).isEmpty();
        }
    }

    private static void assertHistoryGivesTheDraft(Drafts drafts) {
        JsonNode flow = Json.MAPPER.createObjectNode().put("key", "f");
        for (DraftEdit edit : history(drafts)) {
            flow = Patch.of(edit.set(), edit.unset()).applyTo(flow);
        }
        assertThat(Json.parseObject(Json.write(flow))).isEqualTo(drafts.get("f").flow());
    }

    private static List<DraftEdit> history(Drafts drafts) {
        List<DraftEdit> all = new ArrayList<>(drafts.history("f", 0, 1_000));
        all.addAll(drafts.history("f", 1_000, 1_000));
        return all;
    }

    private static String flow(String after) {
        return "{key: f, start: wait, steps: {wait: {type: timer, after: " + after
                + ", next: done}, done: {type: end}}}";
    }

    private static Drafts as(Sluice node, String author) {
        return node.actingAs(author).flows().drafts();
    }

    private static Draft set(Drafts drafts, long baseRevision, String path, Object value) {
        return drafts.edit("f", baseRevision, Map.of(path, value), List.of());
    }

    private static String at(Draft draft, String path) {
        return Json.MAPPER.valueToTree(draft.flow()).at(path).asText();
    }
}
