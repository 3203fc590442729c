/** Operaton under measurement. */
@NullMarked
package dev.sluice.bench.operaton;

import org.jspecify.annotations.NullMarked;
