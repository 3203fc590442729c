/** What every engine is measured with. It depends on none of them. */
@NullMarked
package dev.sluice.bench.harness;

import org.jspecify.annotations.NullMarked;
