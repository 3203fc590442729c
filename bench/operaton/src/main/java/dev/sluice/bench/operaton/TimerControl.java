package dev.sluice.bench.operaton;

import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.operaton.bpm.engine.ProcessEngine;
import org.operaton.bpm.engine.runtime.Job;

/** Operaton's nearest equivalents of stopping a flow, re-timing it and migrating it. */
final class TimerControl implements Contender.Control {
    private final ProcessEngine engine;
    private final Jdbc database;
    private final int clients;
    private String definition;
    private int days = 1;

    TimerControl(ProcessEngine engine, Jdbc database, int clients) {
        this.engine = engine;
        this.database = database;
        this.clients = clients;
        definition = Main.deploy(engine, Main.BPMN.timer(days));
    }

    @Override
    public void stop() {
        engine.getRepositoryService().suspendProcessDefinitionById(definition, true, null);
    }

    @Override
    public long countStopped() {
        return engine.getManagementService()
                .createJobQuery()
                .timers()
                .suspended()
                .count();
    }

    @Override
    public void resume() {
        engine.getRepositoryService().activateProcessDefinitionById(definition, true, null);
    }

    /** There is no operation for all timers, so the clients move one each at a time. */
    @Override
    public void retime() throws Exception {
        days++;
        var management = engine.getManagementService();
        List<Job> jobs = management
                .createJobQuery()
                .timers()
                .processDefinitionId(definition)
                .list();
        Load.forEach(clients, 0, jobs.size(), number -> {
            Job job = jobs.get(number);
            management.setJobDuedate(
                    job.getId(), Date.from(job.getDuedate().toInstant().plus(Duration.ofDays(1))));
        });
    }

    @Override
    public long countRetimed() {
        Instant halfADaySooner = Instant.now().plus(Duration.ofDays(days).minusHours(12));
        return engine.getManagementService()
                .createJobQuery()
                .timers()
                .duedateHigherThan(Date.from(halfADaySooner))
                .count();
    }

    /** A batch that keeps the due times, and so does less than Sluice does. */
    @Override
    public void migrate() throws Exception {
        String from = definition;
        definition = Main.deploy(engine, Main.BPMN.timer(days));
        var runtime = engine.getRuntimeService();
        String batch = runtime.newMigration(runtime.createMigrationPlan(from, definition)
                        .mapEqualActivities()
                        .build())
                .processInstanceQuery(runtime.createProcessInstanceQuery().processDefinitionId(from))
                .executeAsync()
                .getId();
        String jobs = """
                act_ru_batch b JOIN act_ru_job j ON j.job_def_id_ IN (b.seed_job_def_id_, b.batch_job_def_id_)
                WHERE b.id_ = ?""";
        Timing.await("the migration", () -> database.count(jobs, batch) == 0);
    }

    @Override
    public long countMigrated() {
        return engine.getRuntimeService()
                .createProcessInstanceQuery()
                .processDefinitionId(definition)
                .count();
    }
}
