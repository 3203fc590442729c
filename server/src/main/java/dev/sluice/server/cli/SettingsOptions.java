package dev.sluice.server.cli;

import dev.sluice.server.serve.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code serve} and {@code validate} share, so that both apply the same limits. */
final class SettingsOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings (SLUICE_CONFIG).")
    @Nullable
    Path config;

    @Option(
            names = "--limit",
            paramLabel = "NAME=N",
            description = "Change a limit, such as flowSteps=5000; may be repeated.")
    Map<String, String> limits = new LinkedHashMap<>();

    Settings read() {
        Settings settings = Settings.read(config, System.getenv());
        limits.forEach(settings::putLimit);
        return settings;
    }
}
