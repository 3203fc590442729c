package dev.sluice.internal.store.task;

/** The two tables of tasks. A task's id begins with its table's letter. */
public enum TaskTable {
    /** Work for a node. */
    EXECUTABLE("executable_tasks", 't'),
    /** Waits for something outside. */
    EXTERNAL("external_tasks", 'x');

    private final String tableName;
    private final char letter;

    TaskTable(String tableName, char letter) {
        this.tableName = tableName;
        this.letter = letter;
    }

    public static TaskTable of(String taskId) {
        return !taskId.isEmpty() && taskId.charAt(0) == EXTERNAL.letter ? EXTERNAL : EXECUTABLE;
    }

    public String tableName() {
        return tableName;
    }

    public String taskId(String unique) {
        return letter + unique;
    }
}
