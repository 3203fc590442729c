package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A visit that may have to be undone. It is kept until it is, or until its instance ends.
 *
 * @param number higher for one that ended later
 * @param step as version {@code version} has it, like the steps in {@code within}
 * @param within where the visit was or, if it is a scope's, its own inside
 * @param isOut a handler or a worker still has its attempt
 * @param data as {@link Data} has it, or null if that is stored apart
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Deed(
        long number,
        String step,
        int version,
        long trail,
        @Nullable Within within,
        boolean isScope,
        boolean inDoubt,
        boolean isOut,
        @Nullable String data) {

    /** The variable in which its undo sees it. */
    public static final String UNDOING = "undoing";

    /** {@code input} and {@code result} are JSON text, and {@code scopes} are outermost first. */
    public record Data(@Nullable String input, @Nullable String result, List<Variables> scopes) {}

    /** The own variables that the frame {@code id} had, as it stored them. Large ones are {@code apart}, under their digest. */
    public record Variables(
            String id,
            boolean keepsResults,
            @Nullable String values,
            @Nullable String apart) {}

    public static Deed of(Document document) {
        return Json.read(document.body(), Deed.class);
    }

    /** Under it, all that the instance has on record. */
    public static DocumentKey all(String instanceId) {
        return Shelf.DEEDS.key(Names.digest(instanceId) + "/");
    }

    /** Under it, the deeds, latest first. */
    public static DocumentKey list(String instanceId) {
        return Names.within(all(instanceId), "list/");
    }

    public static DocumentKey key(String instanceId, long number) {
        return Names.within(list(instanceId), Names.ordered(Long.MAX_VALUE - number));
    }

    /** Of the deed that the document with this id has. */
    public static long numberOf(String id) {
        return Long.MAX_VALUE - HexFormat.fromHexDigitsToLong(id.substring(id.lastIndexOf('/') + 1));
    }

    public static DocumentKey dataKey(String instanceId, long number) {
        return Names.within(all(instanceId), "data/" + Names.ordered(number));
    }

    public static DocumentKey variablesKey(String instanceId, String digest) {
        return Names.within(all(instanceId), "variables/" + digest);
    }

    public String idempotencyKey(String instanceId) {
        return Route.of(trail).idempotencyKey(instanceId);
    }

    public Deed answered(boolean stillInDoubt) {
        return new Deed(number, step, version, trail, within, isScope, stillInDoubt, false, data);
    }

    public Deed withData(@Nullable String newData) {
        return new Deed(number, step, version, trail, within, isScope, inDoubt, isOut, newData);
    }
}
