/** DBOS under measurement. */
@NullMarked
package dev.sluice.bench.dbos;

import org.jspecify.annotations.NullMarked;
