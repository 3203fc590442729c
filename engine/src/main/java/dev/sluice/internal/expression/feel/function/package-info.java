/** The built-in functions. Each charges the budget for its work, and for its result before it builds it. */
@NullMarked
package dev.sluice.internal.expression.feel.function;

import org.jspecify.annotations.NullMarked;
