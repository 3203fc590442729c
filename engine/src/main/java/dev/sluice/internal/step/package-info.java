/** What a type of step consists of. Each type has a folder below this one. */
@NullMarked
package dev.sluice.internal.step;

import org.jspecify.annotations.NullMarked;
