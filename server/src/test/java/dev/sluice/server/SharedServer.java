package dev.sluice.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives tests the {@link Api} of one server that lasts for the whole run. Each test uses flows of its own. */
final class SharedServer implements ParameterResolver {
    static final int REQUEST_BYTES = 200_000;

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Api.class;
    }

    @Override
    public Api resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(ServerProcess.class, type -> start(), ServerProcess.class)
                .api();
    }

    private static ServerProcess start() {
        try {
            return new ServerProcess(
                    "--store", "memory:", "--limit", "requestBytes=" + REQUEST_BYTES, "--limit", "variableBytes=50000");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
