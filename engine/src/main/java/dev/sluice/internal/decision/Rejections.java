package dev.sluice.internal.decision;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.json.Json;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The refusals that several decisions share. */
public final class Rejections {
    private static final int LONGEST_MESSAGE = 4_000;

    private Rejections() {}

    public static SluiceException noFlow(String key) {
        return notFound("There is no flow " + quote(key));
    }

    public static SluiceException noInstance(String id) {
        return notFound("There is no instance " + quote(id));
    }

    public static SluiceException noStep(String flow, int version, String id) {
        return badRequest("Version " + version + " of flow " + flow + " has no step " + quote(id));
    }

    public static SluiceException noTask(String id) {
        return notFound("There is no task " + quote(id) + "; its wait may have ended");
    }

    public static SluiceException leaseLost(String taskId) {
        return new SluiceException(
                Code.LEASE_LOST,
                "Task " + quote(taskId) + " is not leased under that token; the lease has expired or been given back");
    }

    /** It names the flow only to a caller that can reach it. */
    public static SluiceException idInUse(String id, String flow, Reach callers) {
        return new SluiceException(
                Code.ID_IN_USE,
                "The id " + quote(id) + " belongs to an instance of "
                        + (callers.covers(flow) ? "flow " + flow : "another flow"));
    }

    public static SluiceException claimedBy(String assignee) {
        return new SluiceException(Code.ALREADY_CLAIMED, "The task is already claimed by " + quote(assignee));
    }

    public static SluiceException forbidden(String message) {
        return new SluiceException(Code.FORBIDDEN, message);
    }

    public static SluiceException businessKeyTaken(String flow, String key) {
        return new SluiceException(
                Code.DUPLICATE_BUSINESS_KEY,
                "Flow " + flow + " has a live instance with the business key " + quote(key));
    }

    public static SluiceException stale(String message) {
        return new SluiceException(Code.STALE, message);
    }

    public static SluiceException notFound(String message) {
        return new SluiceException(Code.NOT_FOUND, message);
    }

    public static SluiceException badRequest(String message) {
        return new SluiceException(Code.BAD_REQUEST, message);
    }

    /** Users' text for a message or a log: quoted, escaped and short. */
    public static String quote(String text) {
        return Json.quote(text.length() > 80 ? text.substring(0, 80) + "…" : text);
    }

    /** A message cut to a length that can always be stored. */
    public static String brief(@Nullable String message) {
        String text = Objects.requireNonNullElse(message, "no message");
        return text.length() <= LONGEST_MESSAGE
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_MESSAGE, -1)) + "…";
    }
}
