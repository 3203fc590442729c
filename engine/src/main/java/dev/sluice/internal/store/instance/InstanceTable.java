package dev.sluice.internal.store.instance;

/** Where an instance is kept. It moves from one to the other in the commit that records its outcome. */
public enum InstanceTable {
    LIVE("process_instances"),
    FINISHED("finished_instances");

    private final String tableName;

    InstanceTable(String tableName) {
        this.tableName = tableName;
    }

    public String tableName() {
        return tableName;
    }
}
