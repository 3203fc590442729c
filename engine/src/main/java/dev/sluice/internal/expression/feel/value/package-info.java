/**
 * FEEL's values and the operations on them. A value is a plain JSON value, a {@code LocalDate}, {@code LocalTime},
 * {@code ZonedTime}, {@code LocalDateTime}, {@code ZonedDateTime}, {@code Period} or {@code Duration}, a {@code Range}
 * or a {@code Closure}. None is changed once it is built, so they share their parts freely.
 */
@NullMarked
package dev.sluice.internal.expression.feel.value;

import org.jspecify.annotations.NullMarked;
