package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The items of a list have no ids, so they are known by what they hold. */
final class Items {
    /** Each item that differs is compared with each other. */
    private static final int MOST_COMPARED = 64;

    private Items() {}

    /** Whether each index surely means the same item in both lists, edited or not. */
    static boolean keepTheirPlaces(JsonNode before, JsonNode after) {
        if (before.size() != after.size()) {
            return false;
        }
        List<Integer> differing = IntStream.range(0, after.size())
                .filter(index -> !before.get(index).equals(after.get(index)))
                .boxed()
                .toList();
        return differing.size() <= MOST_COMPARED
                && differing.stream().allMatch(index -> isEditedInPlace(before, after.get(index), index, differing));
    }

    private static boolean isEditedInPlace(JsonNode before, JsonNode item, int index, List<Integer> differing) {
        long kept = shared(before.get(index), item);
        boolean isReplaced = kept == 0 && names(before.get(index), item).count() > 1;
        return !isReplaced
                && differing.stream()
                        .noneMatch(other -> other != index && shared(before.get(other), item) >= Math.max(1, kept));
    }

    private static long shared(JsonNode one, JsonNode other) {
        if (!one.isObject() || !other.isObject()) {
            return one.equals(other) ? 1 : 0;
        }
        return names(one, other)
                .filter(name -> one.path(name).equals(other.path(name)))
                .count();
    }

    /** Of the fields that either has. */
    static Stream<String> names(JsonNode one, JsonNode other) {
        return Stream.concat(one.propertyStream(), other.propertyStream())
                .map(Map.Entry::getKey)
                .distinct();
    }
}
