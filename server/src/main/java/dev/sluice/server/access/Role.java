package dev.sluice.server.access;

/** What a token is for. A token may have several. */
public enum Role {
    /** Reads everything but the tokens. */
    VIEWER,
    /** Finds and does tasks, starts instances and sends events. */
    WORKER,
    /** A viewer who also edits and publishes flows. */
    EDITOR,
    /** A viewer and worker who also stops and starts flows, and repairs instances. */
    OPERATOR,
    /** Does everything. */
    ADMIN;

    boolean includes(Role other) {
        return this == other
                || switch (this) {
                    case VIEWER, WORKER -> false;
                    case EDITOR -> other == VIEWER;
                    case OPERATOR -> other == VIEWER || other == WORKER;
                    case ADMIN -> true;
                };
    }
}
