package dev.sluice.bench.dbos;

import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import dev.sluice.bench.harness.Comparison;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Trial;
import java.sql.SQLException;
import java.util.Objects;

/** DBOS on PostgreSQL. Workflows are started directly, which is faster than through a queue. */
public final class Main implements Contender {
    /** What DBOS makes a proxy of. */
    public interface Workflows {
        void chain();
    }

    /** Ten steps, each with a checkpoint. */
    public record Chain(DBOS dbos) implements Workflows {
        @Override
        @Workflow(name = "chain")
        public void chain() {
            String id = Objects.requireNonNull(DBOS.workflowId());
            for (int i = 1; i < 10; i++) {
                dbos.runStep(Probe::step, "t" + i);
            }
            dbos.runStep(() -> Probe.lastStep(id), "last");
        }
    }

    private final Jdbc database;
    private final DBOS dbos;
    private final Workflows workflows;

    private Main(String url) {
        database = new Jdbc(url, 50);
        dbos = new DBOS(DBOSConfig.defaults("bench").withDataSource(database.pool));
        workflows = dbos.registerProxy(Workflows.class, new Chain(dbos));
        dbos.launch();
    }

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, trial -> new Comparison(trial, new Main(trial.url)).run());
    }

    @Override
    public String start(String flow) {
        return dbos.startWorkflow(() -> workflows.chain()).workflowId();
    }

    @Override
    public long unfinished(String flow) throws SQLException {
        return database.count("dbos.workflow_status WHERE status = 'PENDING'");
    }

    @Override
    public long completed(String flow) throws SQLException {
        return database.count("dbos.workflow_status WHERE status = 'SUCCESS'");
    }

    @Override
    public boolean isCompleted(String id) throws SQLException {
        return database.count("dbos.workflow_status WHERE workflow_uuid = ? AND status = 'SUCCESS'", id) == 1;
    }

    @Override
    public void settle() throws SQLException {
        database.execute("ANALYZE");
    }
}
