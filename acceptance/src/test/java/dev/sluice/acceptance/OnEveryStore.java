package dev.sluice.acceptance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** Runs a test that takes a {@link TestStore} once for each store, or for those in {@code -Dstores=memory,sqlite}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}", allowZeroInvocations = true)
@ArgumentsSource(SelectedStores.class)
public @interface OnEveryStore {
    /** Stores to which the test does not apply. */
    TestStore[] except() default {};
}
