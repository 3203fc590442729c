package dev.sluice.bench.operaton;

import dev.sluice.bench.harness.Bpmn;
import dev.sluice.bench.harness.Comparison;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Trial;
import java.sql.SQLException;
import java.util.List;
import org.operaton.bpm.engine.ProcessEngine;
import org.operaton.bpm.engine.delegate.DelegateExecution;
import org.operaton.bpm.engine.delegate.JavaDelegate;
import org.operaton.bpm.engine.impl.cfg.StandaloneProcessEngineConfiguration;
import org.operaton.bpm.engine.impl.jobexecutor.DefaultJobExecutor;
import org.operaton.bpm.engine.impl.persistence.StrongUuidGenerator;

/** Operaton on PostgreSQL. */
public final class Main implements Contender {
    static final Bpmn BPMN = new Bpmn("http://operaton.org/schema/1.0/bpmn", Delegate.class);

    /** An exclusive job that follows another runs on the same thread, without being acquired. */
    private static final String ASYNC = "x:asyncBefore='true' x:exclusive='true'";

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
    private final TimerControl control;

    private Main(Trial trial) {
        database = new Jdbc(trial.url, 50);
        engine = tuned(database).buildProcessEngine();
        List.of(BPMN.straight(), BPMN.chain(ASYNC), BPMN.fanout(ASYNC), BPMN.userTask())
                .forEach(xml -> deploy(engine, xml));
        control = new TimerControl(engine, database, trial.settings.clients);
    }

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, trial -> new Comparison(trial, new Main(trial)).run());
    }

    /** Gives the definition's id. */
    static String deploy(ProcessEngine engine, String xml) {
        return engine.getRepositoryService()
                .createDeployment()
                .addString("flow.bpmn", xml)
                .deployWithResult()
                .getDeployedProcessDefinitions()
                .getFirst()
                .getId();
    }

    private static StandaloneProcessEngineConfiguration tuned(Jdbc database) {
        var jobs = new DefaultJobExecutor();
        jobs.setCorePoolSize(16);
        jobs.setMaxPoolSize(16);
        jobs.setQueueSize(1024);
        jobs.setMaxJobsPerAcquisition(128);
        jobs.setWaitTimeInMillis(100);
        jobs.setMaxWait(100);

        var config = new StandaloneProcessEngineConfiguration();
        config.setDataSource(database.pool);
        config.setDatabaseSchemaUpdate("true");
        config.setHistory("activity");
        config.setEnforceHistoryTimeToLive(false);
        config.setIdGenerator(new StrongUuidGenerator());
        config.setMetricsEnabled(false);
        config.setTaskMetricsEnabled(false);
        config.setJobExecutor(jobs);
        config.setJobExecutorActivate(true);
        config.setInvocationsPerBatchJob(100);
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
    public long completed(String flow) throws SQLException {
        return database.count("act_hi_procinst WHERE proc_def_key_ = ? AND end_time_ IS NOT NULL", flow);
    }

    @Override
    public boolean isCompleted(String id) throws SQLException {
        return database.count("act_hi_procinst WHERE id_ = ? AND end_time_ IS NOT NULL", id) == 1;
    }

    @Override
    public void settle() throws SQLException {
        database.execute("ANALYZE");
    }

    @Override
    public Control control() {
        return control;
    }
}
