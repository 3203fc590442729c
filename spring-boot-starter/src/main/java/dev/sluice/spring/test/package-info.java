/** The test kit under {@code @SpringBootTest}. It needs {@code sluice-testkit}. */
@NullMarked
package dev.sluice.spring.test;

import org.jspecify.annotations.NullMarked;
