package dev.sluice.internal.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.DraftConflictException.Conflict;
import dev.sluice.SluiceException;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class MergeTest {
    private static final JsonNode BASE = json(
            "{'steps': {'a': {'after': '1h', 'next': 'b'}, 'b': {'cases': [{'next': 'a'}, {'next': 'b'}]}}, 'layout': {'a': {'x': 1}}}");

    /** Both edits are made from the same revision. A path alone unsets. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /steps/a/after='2h'       | /steps/a/next='a'         | false
            /steps/a/after='2h'       | /steps/a/after='2h'       | false
            /steps/a/after='2h'       | /steps/a/after='3h'       | true
            /steps/a/after='2h'       | /steps/a/after='1h'       | true
            /steps/a/after='1h'       | /steps/a/after='3h'       | false
            /steps/a/after='2h'       | /steps/a                  | true
            /steps/a/after='2h'       | /steps/a={'after':'1h'}   | true
            /steps/a/after='2h'       | /steps/a={'after':'2h'}   | false
            /steps/a/after='2h'       | /steps/ab={}              | false
            /steps/a/name=null        | /steps/a/name             | true
            /steps/a                  | /steps/a/after='2h'       | true
            /steps/a                  | /steps/a/name='new'       | true
            /steps/a                  | /steps/a                  | false
            /steps/a                  | /steps/a/after            | false
            /steps/a/after            | /steps/a                  | false
            /triggers/t/event='e'     | /triggers/u/event='e'     | false
            /triggers/t={'event':'e'} | /triggers/t={'event':'f'} | true
            /triggers/t/event='e'     | /triggers                 | true
            /steps/a~1b/name='x'      | /steps/a/name='y'         | false
            /steps/a~1b/name='x'      | /steps/a~1b/name='y'      | true
            /steps/b/cases/0/next='z' | /steps/b/cases/1/next='z' | false
            /steps/b/cases/0/next='z' | /steps/b/cases/0          | true
            /steps/b/cases/0          | /steps/b/cases/1          | true
            /steps/b/cases/0          | /steps/b/cases/0/next='z' | true
            /steps/n={'type':'end'}   | /steps/n={'type':'end'}   | false
            /steps/n={'type':'end'}   | /steps/n={'type':'end','name':'N'} | true
            /steps/n={'type':'end'}   | /steps/n/name='N'         | false
            /steps/n={'type':'end'}   | /start='n'                | false
            /steps/a                  | /start='a'                | true
            /steps/a                  | /steps/b/branches=['a']   | true
            /steps/a                  | /steps/b/cases/-={'next':'a'} | true
            /steps/a                  | /steps/b/name='B'         | false
            /steps/a                  | /start='later'            | false
            /start='a'                | /steps/a                  | true
            /steps/b/catch/c/next='a' | /steps/a                  | true
            /start='b'                | /steps/a                  | false
            /layout/a/x=2             | /layout/a/x=3             | false
            /layout                   | /layout/a/x=3             | false
            /layout/a/x=2             | /layout                   | false
            """)
    void theSecondEditClashesOnlyIfItWouldUndoTheFirstOrBeLostInIt(String first, String second, boolean clashes) {
        JsonNode after = patch(first).applyTo(BASE);
        Touches touches = Touches.allAt(1).after(BASE, after, 2);

        assertThat(clashes(touches, patch(second), 1, after)).hasSize(clashes ? 1 : 0);
        assertThat(clashes(touches, patch(second), 2, after)).isEmpty();
    }

    /** The scope s has the steps b and c, and a stands beside it. Several writes of one edit have & between them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /steps/s/steps/b/name='B'                      | /steps/s/steps/c/name='C'                      | false
            /steps/s/steps/b/name='B'                      | /steps/s                                       | true
            /steps/s/steps/n={'type':'end'}                | /steps/s                                       | true
            /steps/s                                       | /steps/s/steps/n={'type':'end'}                | true
            /steps/s/steps/n={'type':'end'}                | /steps/s/steps/n={'type':'end','name':'N'}     | true
            /steps/s/steps/n={'type':'end'}                | /steps/n={'type':'end'}                        | true
            /steps/n={'type':'end'}                        | /steps/s/steps/n/type='end'                    | true
            /steps/s/steps/n={'type':'end'}                | /steps/m={'type':'end'}                        | false
            /catch/x={'next':'a'}                          | /catch/x={'next':'a','after':'1h'}             | true
            /steps/s/catch/x={'next':'a'}                  | /steps/s/catch/x={'next':'a','after':'1h'}     | true
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/a/after='2h'                            | true
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/a/after                                 | true
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/a                                       | true
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/a & /steps/s/steps/a={'after':'1h'}     | false
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/s/next='a'                              | true
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/s/catch/x/next='a'                      | false
            /steps/a & /steps/s/steps/a={'after':'1h'}     | /steps/u={'of':'a'}                            | false
            /steps/a/after='2h'                            | /steps/a & /steps/s/steps/a={'after':'1h'}     | true
            /steps/s/next='a'                              | /steps/a & /steps/s/steps/a={'after':'1h'}     | true
            /steps/s/steps/c                               | /steps/s/steps/b/undo='c'                      | true
            /steps/s/steps/c                               | /steps/s/start='c'                             | true
            /steps/s/steps/c                               | /steps/s/catch/x/next='c'                      | true
            /steps/s/steps/c                               | /steps/s/steps/b/branches=[{'next':'c'}]       | true
            /steps/s/steps/c                               | /steps/s/steps/b/next='later'                  | false
            /steps/s                                       | /steps/a/of='c'                                | true
            /steps/a/of='c'                                | /steps/s                                       | true
            /steps/a                                       | /triggers/t/start='a'                          | true
            /catch/x/next='a'                              | /steps/a                                       | true
            """)
    void stepsInScopesClashAsOthersDoAndWhenTheyHaveBeenMoved(String first, String second, boolean clashes) {
        JsonNode base = json(
                "{'steps': {'a': {'after': '1h'}, 's': {'type': 'scope', 'steps': {'b': {'type': 'set'}, 'c': {'type': 'end'}}}}}");
        JsonNode after = patch(first).applyTo(base);
        Touches touches = Touches.allAt(1).after(base, after, 2);

        assertThat(clashes(touches, patch(second), 1, after)).hasSize(clashes ? 1 : 0);
        assertThat(clashes(touches, patch(second), 2, after)).isEmpty();
    }

    /** The cases were a→x, b→y and c→y. */
    @ParameterizedTest
    @CsvSource({
        "by ax cy, true",
        "ax cy by, true",
        "bz az cy, true",
        "dz by cy, true",
        "ay bx cy, true",
        "dx by cy, false",
        "ax bz cz, false"
    })
    void anEditOfACaseClashesIfItsIndexMayNowMeanAnother(String cases, boolean clashes) {
        JsonNode after = choice(cases);
        Touches touches = Touches.NONE.after(choice("ax by cy"), after, 2);

        assertThat(clashes(touches, patch("/cases/1/name='B'"), 1, after)).hasSize(clashes ? 1 : 0);
    }

    @Test
    void aStrictEditIsNotTakenForAnEqualOne() {
        Patch adding = patch("/steps/n={'type':'end'}");
        JsonNode after = adding.applyTo(BASE);
        Clashes strict = new Clashes(Touches.NONE.after(BASE, after, 2).since(1), after, true);

        assertThat(strict.of(adding)).hasSize(1);
        assertThat(strict.of(patch("/steps/m={'type':'end'}"))).isEmpty();
    }

    @Test
    void aRenamedFieldKeepsItsPlace() {
        JsonNode after = Patch.of(Map.of("/catch/z", 2), List.of("/catch/b"))
                .applyTo(json("{'catch': {'a': 1, 'b': 2, 'c': 3}}"));

        assertThat(after.path("catch").fieldNames()).toIterable().containsExactly("a", "z", "c");
    }

    @Test
    void pointersIntoAListMeanTheItemsAsTheAuthorSawThem() {
        JsonNode flow = json("{'list': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}");

        JsonNode after = Patch.of(
                        Map.of("/list/3", 33, "/list/-", 11),
                        List.of("/list/0", "/list/10", "/list/9", "/list/0", "/list/99", "/none/x"))
                .applyTo(flow);

        assertThat(after).isEqualTo(json("{'list': [1, 2, 33, 4, 5, 6, 7, 8, 11]}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"steps=1", "/a~2=1", "/steps/a/after/x=1", "/steps/b/cases/3=1", "/steps/b/cases/x=1", ""})
    void aPointerThatLeadsNowhereIsRefused(String edit) {
        assertThatThrownBy(() -> patch(edit).applyTo(BASE)).isInstanceOf(SluiceException.class);
    }

    @Test
    void whatIsTooOldToRememberClashesRatherThanBeingOverwritten() {
        JsonNode first = patch("/steps/a/after='2h'").applyTo(BASE);
        JsonNode second = patch("/metadata/" + "x".repeat(49_000) + "={'a':1,'b':1,'c':1,'d':1,'e':1}")
                .applyTo(first);
        Touches touches = Touches.NONE.after(BASE, first, 2).after(first, second, 3);

        assertThat(touches.revisionByPath()).doesNotContainKey("/steps/a/after");
        assertThat(clashes(touches, patch("/steps/a/after='3h'"), 1, second))
                .containsExactly(new Conflict("/steps/a/after", "3h", "2h"));
    }

    @Test
    void anEditThatIsAcceptedUndoesNoValueThatItsAuthorHadNotSeen() {
        Random random = new Random(5);
        List<JsonNode> revisions = new ArrayList<>(List.of(json("{}")));
        Touches touches = Touches.NONE;
        int merged = 0;
        for (int round = 0; round < 2_000; round++) {
            int base = Math.max(0, revisions.size() - 1 - random.nextInt(6));
            String path = IntStream.range(0, 3)
                    .mapToObj(level -> "/" + random.nextInt(3))
                    .collect(Collectors.joining());
            Patch patch = patch(
                    random.nextInt(4) == 0
                            ? path.substring(0, 2 + 2 * random.nextInt(3))
                            : path + "=" + random.nextInt(3));
            JsonNode before = revisions.getLast();
            if (!clashes(touches, patch, base, before).isEmpty()) {
                continue;
            }
            JsonNode after = patch.applyTo(before);
            for (int leaf = 0; leaf < 27; leaf++) {
                String at = "/" + leaf / 9 + "/" + leaf / 3 % 3 + "/" + leaf % 3;
                if (!before.at(at).equals(revisions.get(base).at(at))) {
                    assertThat(after.at(at)).as("%s in round %s", at, round).isEqualTo(before.at(at));
                    merged++;
                }
            }
            assertThat(Patch.between(before, after).applyTo(before)).isEqualTo(after);
            touches = touches.after(before, after, revisions.size());
            revisions.add(after);
        }
        assertThat(merged).isGreaterThan(400);
    }

    private static List<Conflict> clashes(Touches touches, Patch patch, long baseRevision, JsonNode flow) {
        return new Clashes(touches.since(baseRevision), flow, false).of(patch);
    }

    private static JsonNode choice(String cases) {
        return json("{'cases': [" + cases.replace(' ', ',').replaceAll("(\\w)(\\w)", "{'when': '$1', 'next': '$2'}")
                + "]}");
    }

    private static Patch patch(String edit) {
        Map<String, JsonNode> set = new HashMap<>();
        List<String> unset = new ArrayList<>();
        for (String write : edit.split(" & ", -1)) {
            String[] parts = write.split("=", 2);
            if (parts.length == 1) {
                unset.add(write);
            } else {
                set.put(parts[0], json(parts[1]));
            }
        }
        return Patch.of(set, unset);
    }

    private static JsonNode json(String text) {
        return Json.read(text.replace('\'', '"'), JsonNode.class);
    }
}
