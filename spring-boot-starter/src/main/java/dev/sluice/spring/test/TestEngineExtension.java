package dev.sluice.spring.test;

import dev.sluice.testkit.TestEngine;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Tells the context's {@link TestEngine} where each test begins and ends. */
final class TestEngineExtension implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        engineOf(context).beforeEach(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        engineOf(context).afterEach(context);
    }

    private static TestEngine engineOf(ExtensionContext context) {
        return SpringExtension.getApplicationContext(context).getBean(TestEngine.class);
    }
}
