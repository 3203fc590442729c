package dev.sluice.bench.floor;

import java.util.List;

/** For each step: deletes a task if it has its token, inserts the next, updates the instance and appends history. */
interface Floor {
    int INSTANCES = 16_384;
    String HISTORY = "0123456789".repeat(20);

    /** Moves an instance on from its task of that number. */
    record Step(long instance, long number) {
        long task() {
            return number * INSTANCES + instance;
        }

        long token() {
            return task() * 31 + 7;
        }

        Step next() {
            return new Step(instance, number + 1);
        }
    }

    /** Makes the tables anew, with an instance and a task for each of these. */
    void reset(List<Step> first) throws Exception;

    /** Commits the steps durably, in one transaction. */
    void commit(List<Step> steps) throws Exception;

    long countHistory() throws Exception;
}
