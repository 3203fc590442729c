package dev.sluice.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.mongodb.MongoStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A database server that belongs to one test, which may therefore kill it. */
public final class PrivateServer implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("sluice-crash");
    private final Thread stopAtExit = new Thread(() -> services("down"));
    private final String url;

    /** {@code name} is one that scripts/services knows. */
    public PrivateServer(String name) throws IOException {
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        url = up(name);
    }

    /** A cluster of two shards, whose URL names a store that is spread over both. */
    public static PrivateServer withShardedStore() throws IOException {
        PrivateServer cluster = new PrivateServer("mongos");
        try (MongoClient root = MongoClients.create(asRoot(cluster.url()))) {
            MongoStore.shard(root, "sluice");
        }
        return cluster;
    }

    /** Starts another server beside it, and gives its URL. */
    public String up(String name) {
        return services("up", name).replaceFirst("^export \\w+='(.*)'$", "$1");
    }

    public String url() {
        return url;
    }

    /** The URL of a mongos, for its user who may do anything. */
    public static String asRoot(String routerUrl) {
        return routerUrl.replace("//sluice:", "//root:") + "?authSource=admin";
    }

    /** Runs scripts/services on this server, and gives what it prints. */
    public String services(String... arguments) {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(Stream.of("../scripts/services"), Stream.of(arguments))
                        .toList());
        // The script would answer with a server that these name, which is not this test's.
        builder.environment().keySet().removeIf(name -> name.startsWith("SLUICE_TEST_"));
        builder.environment().putAll(Map.of("SLUICE_SERVICES_DIR", folder.toString(), "CI", "true"));
        try {
            Process script =
                    builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            String output = new String(script.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            assertThat(script.onExit().join().exitValue())
                    .as("the exit status of %s", builder.command())
                    .isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        services("down");
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
    }
}
