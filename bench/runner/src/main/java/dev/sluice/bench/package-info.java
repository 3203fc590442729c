/** Plans a run, starts a JVM for each part of it, and reports. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;
