package dev.sluice.server.cli;

import dev.sluice.server.serve.Server;
import dev.sluice.server.serve.Setting;
import dev.sluice.server.serve.Settings;
import dev.sluice.sql.internal.SqliteCopy;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Copying a SQLite store out, and back in. */
final class BackupCommands {

    private BackupCommands() {}

    static final class Files {

        @Parameters(paramLabel = "FILE", description = "The backup.")
        Path backup = Path.of("");

        @Option(names = "--store", paramLabel = "URL", description = "sqlite:PATH (default: as for serve).")
        @Nullable
        String store;

        @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings (SLUICE_CONFIG).")
        @Nullable
        Path config;

        Path store() {
            Settings settings = Settings.read(config, System.getenv());
            settings.putFlag(Setting.STORE, store == null ? List.of() : List.of(store), "--store");
            return SqliteCopy.fileOf(Server.storeUrl(settings));
        }
    }

    @Command(name = "backup", description = "Copy a SQLite store into a new file, as of one moment, while it runs.")
    static final class Backup implements Runnable {

        @Mixin
        Files files = new Files();

        @Override
        public void run() {
            SqliteCopy.copy(files.store(), files.backup);
            Terminal.say("Backed up to " + files.backup + ".");
        }
    }

    @Command(name = "restore", description = "Make a SQLite store from a backup. It never overwrites one.")
    static final class Restore implements Runnable {

        @Mixin
        Files files = new Files();

        @Override
        public void run() {
            SqliteCopy.copy(files.backup, files.store());
            Terminal.say("Restored " + files.store() + ".");
        }
    }
}
