package dev.sluice.compatibility;

import dev.sluice.Limits;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The last release's own reader of flows, in a class loader that sees nothing of this one. */
final class ReleasedReader implements AutoCloseable {
    private final URLClassLoader classes;
    private final Object reader;

    ReleasedReader() throws IOException, ReflectiveOperationException {
        List<URL> jars = new ArrayList<>();
        for (Path jar : Checkout.RELEASED.files("(?!slf4j-jboss).*\\.jar", "lib")) {
            jars.add(jar.toUri().toURL());
        }
        classes = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Class<?> limits = classes.loadClass(Limits.class.getName());
        reader = classes.loadClass("dev.sluice.internal.format.FlowReader")
                .getConstructor(limits)
                .newInstance(limits.getMethod("defaults").invoke(null));
    }

    /** Empty if it refuses the flow. */
    Optional<String> checksumOf(String flow) {
        try {
            Object definition = reader.getClass()
                    .getMethod("read", String.class, String.class)
                    .invoke(reader, flow, "flow");
            return Optional.of(
                    (String) definition.getClass().getMethod("checksum").invoke(definition));
        } catch (InvocationTargetException refusal) {
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        classes.close();
    }
}
