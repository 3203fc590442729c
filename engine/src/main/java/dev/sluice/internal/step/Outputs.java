package dev.sluice.internal.step;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.instance.Documents;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The outputs of a loop's items, which a step stores some at a time and puts together at its end. */
public final class Outputs {
    private static final int PAGE = 10_000;

    private Outputs() {}

    /** What stands for an item that has failed, as JSON text. */
    public static String ofError(String code) {
        return Json.write(Map.of("error", code));
    }

    /** Gives how many bytes the list has with that output, or throws if that is too many. */
    public static long sizeWith(StepContext step, long bytes, String output, String owner) {
        step.bounds()
                .atMost(
                        Limits.Name.VARIABLE_BYTES,
                        bytes + Bounds.bytes(output),
                        "bytes or more in the " + owner + "'s result");
        return bytes + Bounds.bytes(output) + 1;
    }

    /** {@code some} are JSON text by index. */
    public static void store(StepContext step, Map<Integer, String> some) {
        step.documents().put(Names.within(stored(step), step.newId()), Json.write(some));
    }

    /** Those that are stored and the {@code latest}, in item order. */
    public static List<@Nullable Object> all(StepContext step, Map<Integer, String> latest) {
        Map<Integer, String> all = new TreeMap<>(latest);
        for (String after = stored(step).id(); after != null; ) {
            Documents.Page page = step.documents().page(stored(step), after, PAGE);
            page.documents()
                    .forEach(some -> Json.parseObject(some.body())
                            .forEach((index, json) -> all.put(Integer.valueOf(index), (String) json)));
            after = page.more();
        }
        List<@Nullable Object> inOrder = new ArrayList<>();
        all.values().forEach(json -> inOrder.add(Unparsed.value(json)));
        return inOrder;
    }

    private static DocumentKey stored(StepContext step) {
        return Names.within(Names.call(step.visitId()), "results/");
    }
}
