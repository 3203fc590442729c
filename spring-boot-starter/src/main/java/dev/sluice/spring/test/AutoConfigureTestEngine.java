package dev.sluice.spring.test;

import dev.sluice.testkit.TestEngine;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;

/**
 * Puts the application's engine in memory and under a clock that only the test moves, and makes a {@link TestEngine} bean that
 * drives it. The application's flows, handlers and transactions are the real ones. To keep its store too, add
 * {@code @TestPropertySource(properties = "sluice.store=")} to the test.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@Import(TestEngineConfiguration.class)
@TestPropertySource(properties = "sluice.store=memory:")
@ExtendWith(TestEngineExtension.class)
public @interface AutoConfigureTestEngine {}
