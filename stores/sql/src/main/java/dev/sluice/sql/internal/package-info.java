/** One repository for SQLite and PostgreSQL. What differs is behind {@code Database} and {@code Dialect}. */
@NullMarked
package dev.sluice.sql.internal;

import org.jspecify.annotations.NullMarked;
