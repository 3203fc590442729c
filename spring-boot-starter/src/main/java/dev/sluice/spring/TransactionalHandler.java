package dev.sluice.spring;

import dev.sluice.Handler;
import dev.sluice.TaskContext;

/**
 * A handler that runs in its step's transaction. What it writes through {@code JdbcTemplate}, JPA, {@code MongoTemplate} or a
 * repository is committed together with the step's success, and otherwise rolled back. See {@link TaskContext#transaction}.
 */
@FunctionalInterface
public interface TransactionalHandler extends Handler {}
