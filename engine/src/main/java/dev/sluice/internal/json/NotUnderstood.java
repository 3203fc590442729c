package dev.sluice.internal.json;

import dev.sluice.SluiceException;

/** Something stored that only a later release can read. It is left as it is, for a node of that release. */
public final class NotUnderstood extends SluiceException {
    private static final long serialVersionUID = 1;

    public NotUnderstood(String what) {
        super(
                Code.UNAVAILABLE,
                "This node does not understand what a later release has stored, and leaves it to a node that does: "
                        + what);
    }

    /** The constant with a stored name. */
    public static <E extends Enum<E>> E unlessKnown(Class<E> type, String name) {
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw new NotUnderstood("there is no " + type.getSimpleName() + " " + Json.quote(name));
        }
    }
}
