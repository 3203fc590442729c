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
    ADMIN,
    /** Uses the inbox and nothing else: it answers the guarded tasks that are its own. */
    ASSIGNEE;

    boolean includes(Role other) {
        return this == other
                || switch (this) {
                    case VIEWER, ASSIGNEE -> false;
                    case WORKER -> other == ASSIGNEE;
                    case EDITOR -> other == VIEWER;
                    case OPERATOR -> other == VIEWER || WORKER.includes(other);
                    case ADMIN -> true;
                };
    }
}
