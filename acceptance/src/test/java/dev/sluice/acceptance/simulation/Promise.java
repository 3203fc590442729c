package dev.sluice.acceptance.simulation;

/** What the checks hold the engine to. A failure begins with one of these names. */
enum Promise {
    ACKNOWLEDGED("what was acknowledged is stored"),
    RECORDED_ONCE("a visit is recorded once, under one idempotency key"),
    LEASE("an old lease commits nothing"),
    PATHS("paths follow the flow, and each wait ends one way"),
    JOINS("a join continues once"),
    CONDITIONS("a condition is taken when it turns true"),
    UNDONE("what may have taken effect is undone, latest first and each once, and nothing else is"),
    DECISIONS("a table gives what its rules say"),
    NOT_STRANDED("no instance is stranded"),
    NO_ORPHANS("nothing outlives its owner"),
    TIMERS("timers are due when the flow says, and never fire early"),
    EVENTS("an accepted event is neither lost nor used twice"),
    BROADCASTS("a broadcast reaches each open wait and trigger once, and no other"),
    TRANSACTIONS("a request happens once and in order if its transaction commits, or is kept as failed"),
    INBOXES("a task is in the lists of exactly those who may answer it, and nobody else does"),
    HISTORY("history has exactly what was committed"),
    REPLAY("history is enough to run an instance again"),
    SINKS("a sink gets every event, in order"),
    RETENTION("an instance is kept as long as it is needed, and no longer"),
    VARIABLES("no update of a variable is lost"),
    COUNTERS("counters are exact"),
    STARTS("an instance starts once, on the current version"),
    HELD("a stop, a pause or a cancellation holds all work"),
    ROLLOUTS("a rollout misses no instance"),
    BATCHES("a batch changes each instance that matches once, and no other"),
    INDEXES("an index finds what a scan would"),
    THROTTLES("a throttle's limits are never passed"),
    PRIORITY("a higher priority goes first"),
    SOUND("the engine itself never fails"),
    REST("all comes to rest");

    private final String wording;

    Promise(String wording) {
        this.wording = wording;
    }

    void require(boolean holds, String finding, Object... details) {
        if (!holds) {
            throw broken(finding, details);
        }
    }

    AssertionError broken(String finding, Object... details) {
        String message = finding;
        for (Object detail : details) {
            int at = message.indexOf("%s");
            message = message.substring(0, at) + detail + message.substring(at + 2);
        }
        return new AssertionError(name() + " (" + wording + "): " + message);
    }
}
