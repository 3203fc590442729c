package dev.sluice.acceptance.store;

import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import org.junit.jupiter.api.AfterEach;

/** Gives a test its database, and closes it afterwards. */
public abstract class StoreTest {
    protected TestDatabase database;
    protected EngineRepository repository;

    protected final void open(TestStore store) {
        database = store.create();
        MongoDatabases.expectAnyIds(database);
        repository = database.open();
    }

    /** Another node where there can be one, and otherwise the same. */
    protected final EngineRepository otherNode() {
        return database.allowsSeveralNodes() ? database.open() : repository;
    }

    protected final void commit(UnitOfWork.Builder... units) {
        Rows.commit(repository, units);
    }

    protected final CommitResult attempt(UnitOfWork.Builder unit) {
        return repository.commitWork(unit.build());
    }

    protected final InstanceRow live(String id) {
        return repository.findInstance(InstanceTable.LIVE, id).orElseThrow();
    }

    protected final TaskRow stored(String taskId) {
        return repository.findTask(taskId).orElseThrow();
    }

    @AfterEach
    final void closeDatabase() {
        if (database != null) {
            database.close();
        }
    }
}
