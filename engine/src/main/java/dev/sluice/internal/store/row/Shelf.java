package dev.sluice.internal.store.row;

import java.util.Locale;

/** The tables that hold {@link Document}s. All have one shape, so a store needs one piece of code for them. */
public enum Shelf {
    /** By key. The revision is the flow's generation. */
    FLOW_STATES,
    /** By key and version. */
    PROCESS_DEFINITIONS,
    /** By key and checksum. */
    DEFINITION_CHECKSUMS,
    /** The flows that care for each type of event. */
    EVENT_ROUTES,
    DRAFTS,
    ROLLOUTS,
    /** Events that no wait has taken yet. */
    INBOX,
    /** Which instances have waited at each mailbox, and the events that came when they no longer did. */
    LATE_EVENTS,
    /** Events and completions already accepted. */
    RECEIPTS,
    /** Instance ids and business keys in use. */
    UNIQUE_KEYS,
    /** The large inputs and long lists of keys of visits. */
    VISIT_PARTS,
    /** The items and results of the calls and scopes under way. */
    CALLS,
    /** The visits that may have to be undone. */
    DEEDS,
    /** The events that sinks have yet to get. */
    DELIVERIES,
    /** The events that sinks refuse, and those that wait behind them. */
    PARKED,
    /** Which node is delivering each share of those. */
    SINK_LEASES,
    /** By name: its limits, its recent starts and who waits for it. */
    THROTTLES,
    /** By throttle: one for each attempt that is under way. */
    THROTTLE_PERMITS,
    /** What was asked for in applications' transactions, until it is carried out; and what could not be. */
    REQUESTS,
    /** Batches and long previews, and which instances a batch has changed. */
    BATCHES,
    /** By flow, variable and value: the instances that have it. */
    VARIABLE_INDEX,
    COUNTER_TOTALS,
    /** What one transaction added to a flow's counters, until it is folded into the total. */
    COUNTER_DELTAS,
    /** Starts and finishes by the minute, by flow and hour. */
    ACTIVITY,
    /** People's tasks, by who should find them. */
    TASK_LISTS,
    /** Who may use a server, and which flows may use what. */
    TOKENS,
    NODES,
    /** The last transaction of each committer, which settles a commit whose answer was lost. */
    COMMITTERS;

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public DocumentKey key(String id) {
        return new DocumentKey(this, id);
    }
}
