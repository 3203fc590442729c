/** FEEL, as the DMN specification has it, but with limits on work and memory, and with errors as failures, not nulls. */
@NullMarked
package dev.sluice.internal.expression.feel;

import org.jspecify.annotations.NullMarked;
