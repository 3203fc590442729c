package dev.sluice;

import java.util.List;

/**
 * Gives something that all flows share to some of them.
 *
 * @param name may have a {@code *} for any text
 * @param flows patterns of keys, such as {@code billing-*}
 */
public record Grant(Kind kind, String name, List<String> flows) {
    /** What is granted. Later releases may add kinds. */
    public enum Kind {
        /** Only these flows may use it. A version that a confined caller has published uses no secret without a grant. */
        SECRET,
        /** Only these flows may call it. The name is a host, or a host and a port. */
        HOST,
        /** Only these flows may be published with it. */
        THROTTLE,
        /** Only these flows may be published with it. */
        HANDLER,
        /** Only these flows may be published with it. */
        TOPIC,
        /** Its events are heard by these flows even if they are confined. The name is a token's, a person's or an author's. */
        SENDER,
        /** The same for the events of a source. */
        SOURCE,
        /** The same for the events that a flow emits. */
        FLOW
    }
}
