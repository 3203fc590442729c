package dev.sluice.bench.operaton;

import dev.sluice.bench.harness.Bpmn;
import dev.sluice.bench.harness.Comparison;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Orders;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.operaton.bpm.engine.ProcessEngine;
import org.operaton.bpm.engine.delegate.BpmnError;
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

    /** The step after the wait in events. */
    public static final class Closed implements JavaDelegate {
        @Override
        public void execute(DelegateExecution execution) {
            Probe.closed(execution.getProcessBusinessKey(), execution.getVariable("closed"));
        }
    }

    /** The tasks of order, each of which has its handler's name as its id. */
    public static final class OrderTask implements JavaDelegate {
        @Override
        public void execute(DelegateExecution execution) {
            String handler = execution.getCurrentActivityId();
            Orders.count(handler, execution.getProcessInstanceId());
            if (handler.equals("charge")) {
                if (Orders.isDeclined((Integer) execution.getVariable("total"))) {
                    throw new BpmnError("declined");
                }
                execution.setVariable("payment", execution.getId());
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
        engine.getRepositoryService()
                .createDeployment()
                .addClasspathResource("events.bpmn")
                .addClasspathResource("order.bpmn")
                .deploy();
        control = new TimerControl(engine, database, trial.settings.clients);
    }

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, trial -> new Main(trial).run(trial));
    }

    private void run(Trial trial) throws Exception {
        if (trial.workloads.getFirst() != Workload.WORKERS) {
            new Comparison(trial, this).run();
            return;
        }
        deploy(engine, BPMN.externalChain(ExternalWorker.TOPIC));
        new ExternalWorker(engine.getExternalTaskService()).start();
        Throughput chain = new Throughput(trial, this, Workload.CHAIN);
        chain.warmUp();
        chain.recordAs(Workload.WORKERS);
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
    public void openAndClose(String key) {
        var runtime = engine.getRuntimeService();
        runtime.startProcessInstanceByMessage("opened", key);
        runtime.createMessageCorrelation("closed")
                .processInstanceBusinessKey(key)
                .setVariable("closed", key)
                .correlate();
    }

    @Override
    public void order(String key, int total) {
        engine.getRuntimeService()
                .startProcessInstanceByKey(
                        "order", key, Map.of("total", total, "parcels", new ArrayList<>(Orders.PARCELS)));
    }

    @Override
    public long abandonedOrders() throws SQLException {
        return database.count("act_hi_actinst WHERE act_id_ = 'refused-abandoned'");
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
