package dev.sluice.bench.flowable;

import dev.sluice.bench.harness.Bpmn;
import dev.sluice.bench.harness.Comparison;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Trial;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.flowable.common.engine.impl.async.AsyncTaskExecutorConfiguration;
import org.flowable.common.engine.impl.history.HistoryLevel;
import org.flowable.common.engine.impl.persistence.StrongUuidGenerator;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.delegate.DelegateExecution;
import org.flowable.engine.delegate.JavaDelegate;
import org.flowable.engine.impl.cfg.StandaloneProcessEngineConfiguration;

/** Flowable on PostgreSQL. */
public final class Main implements Contender {
    private static final Bpmn BPMN = new Bpmn("http://flowable.org/bpmn", Delegate.class);

    /** The code of every service task. */
    public static final class Delegate implements JavaDelegate {
        @Override
        public void execute(DelegateExecution execution) {
            if (Bpmn.LAST.equals(execution.getCurrentActivityId())) {
                Probe.lastStep(execution.getProcessInstanceId());
            } else {
                Probe.step();
            }
        }
    }

    private final Jdbc database;
    private final ProcessEngine engine;

    private Main(String url) {
        // A pool with fewer connections than there are threads deadlocks.
        database = new Jdbc(url, 100);
        engine = tuned(database).buildProcessEngine();
        // A sequence needs no lock on its instance; branches do.
        for (String xml : List.of(
                BPMN.straight(),
                BPMN.chain("x:async='true' x:exclusive='false'"),
                BPMN.fanout("x:async='true' x:exclusive='true'"),
                BPMN.userTask())) {
            engine.getRepositoryService()
                    .createDeployment()
                    .addString("flow.bpmn20.xml", xml)
                    .deploy();
        }
    }

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, trial -> new Comparison(trial, new Main(trial.url)).run());
    }

    private static StandaloneProcessEngineConfiguration tuned(Jdbc database) {
        var config = new StandaloneProcessEngineConfiguration();
        config.setDataSource(database.pool);
        config.setDatabaseSchemaUpdate("true");
        config.setHistoryLevel(HistoryLevel.ACTIVITY);
        config.setIdGenerator(new StrongUuidGenerator());
        config.setDisableIdmEngine(true);
        config.setDisableEventRegistry(true);
        config.setAsyncExecutorActivate(true);
        config.setAsyncFailedJobWaitTime(1);

        var workers = new AsyncTaskExecutorConfiguration();
        workers.setCorePoolSize(16);
        workers.setMaxPoolSize(16);
        workers.setQueueSize(8192);
        config.setAsyncExecutorTaskExecutorConfiguration(workers);

        var acquisition = config.getAsyncExecutorConfiguration();
        acquisition.setMaxAsyncJobsDuePerAcquisition(512);
        acquisition.setDefaultAsyncJobAcquireWaitTime(Duration.ofMillis(100));
        acquisition.setDefaultQueueSizeFullWaitTime(Duration.ofMillis(100));
        acquisition.setDefaultTimerJobAcquireWaitTime(Duration.ofSeconds(1));
        acquisition.setGlobalAcquireLockEnabled(true);
        return config;
    }

    @Override
    public String start(String flow) {
        return engine.getRuntimeService().startProcessInstanceByKey(flow).getId();
    }

    @Override
    public void startAndComplete() {
        var tasks = engine.getTaskService();
        tasks.complete(tasks.createTaskQuery()
                .processInstanceId(start("wait"))
                .singleResult()
                .getId());
    }

    @Override
    public long unfinished(String flow) {
        return engine.getRuntimeService()
                .createProcessInstanceQuery()
                .processDefinitionKey(flow)
                .count();
    }

    @Override
    public long completed(String flow) {
        return engine.getHistoryService()
                .createHistoricProcessInstanceQuery()
                .processDefinitionKey(flow)
                .finished()
                .count();
    }

    @Override
    public boolean isCompleted(String id) throws SQLException {
        return database.count("act_hi_procinst WHERE id_ = ? AND end_time_ IS NOT NULL", id) == 1;
    }

    @Override
    public void settle() throws SQLException {
        database.execute("ANALYZE");
    }
}
