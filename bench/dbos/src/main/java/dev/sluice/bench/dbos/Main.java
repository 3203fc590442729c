package dev.sluice.bench.dbos;

import dev.dbos.transact.DBOS;
import dev.dbos.transact.StartWorkflowOptions;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import dev.sluice.bench.harness.Comparison;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Trial;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;

/** DBOS on PostgreSQL. Workflows are started directly, which is faster than through a queue. */
public final class Main implements Contender {
    /** What DBOS makes a proxy of. */
    public interface Workflows {
        void chain();

        void events();
    }

    /** The code of the workflows. */
    public record Code(DBOS dbos) implements Workflows {
        /** Ten steps, each with a checkpoint. */
        @Override
        @Workflow(name = "chain")
        public void chain() {
            String id = Objects.requireNonNull(DBOS.workflowId());
            for (int i = 1; i < 10; i++) {
                dbos.runStep(Probe::step, "t" + i);
            }
            dbos.runStep(() -> Probe.lastStep(id), "last");
        }

        /** What follows the wait needs no checkpoint, as it has no commit of its own on the other engines. */
        @Override
        @Workflow(name = "events")
        public void events() {
            Probe.closed(
                    DBOS.workflowId(), dbos.recv("closed", Duration.ofDays(1)).orElseThrow());
        }
    }

    private final Jdbc database;
    private final DBOS dbos;
    private final Workflows workflows;

    private Main(String url) {
        database = new Jdbc(url, 50);
        dbos = new DBOS(DBOSConfig.defaults("bench").withDataSource(database.pool));
        workflows = dbos.registerProxy(Workflows.class, new Code(dbos));
        dbos.launch();
    }

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, trial -> new Comparison(trial, new Main(trial.url)).run());
    }

    @Override
    public String start(String flow) {
        return dbos.startWorkflow(() -> workflows.chain()).workflowId();
    }

    /** DBOS has no triggers or keys: a consumer starts the workflow with the key as its id, and sends to that id. */
    @Override
    public void openAndClose(String key) {
        dbos.startWorkflow(() -> workflows.events(), new StartWorkflowOptions(key));
        dbos.send(key, key, "closed");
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
