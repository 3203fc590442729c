/** For testing flows with JUnit: begin with {@link dev.sluice.testkit.TestEngine}. */
@NullMarked
package dev.sluice.testkit;

import org.jspecify.annotations.NullMarked;
