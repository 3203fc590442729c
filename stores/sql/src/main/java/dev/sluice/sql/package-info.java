/** Sluice on PostgreSQL, through the application's own connection pool. A store named by URL needs nothing from here. */
@NullMarked
package dev.sluice.sql;

import org.jspecify.annotations.NullMarked;
