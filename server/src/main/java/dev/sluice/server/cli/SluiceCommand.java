package dev.sluice.server.cli;

import dev.sluice.SluiceException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The root of the commands, and what becomes of their failures. */
@Command(
        name = "sluice",
        description = "A durable workflow engine whose flows can be changed, stopped and started in flight.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ServeCommand.class,
            ValidateCommand.class,
            ImportCommand.class,
            FlowCommands.class,
            InstanceCommands.class,
            BatchCommands.class,
            EventCommands.class,
            TaskCommands.class,
            IncidentCommands.class,
            ThrottleCommands.class,
            SourceCommands.class,
            SinkCommands.class,
            RequestCommands.class,
            TokenCommands.class,
            GrantCommands.class,
            UpgradeCommands.class,
            StoreCommands.class,
            BackupCommands.Backup.class,
            BackupCommands.Restore.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done",
            "1:The input or the request was refused, or --expect-same was not met",
            "2:The command line is wrong",
            "3:The server or its store cannot be reached",
            "4:The server differs from the files"
        })
public final class SluiceCommand {
    static final int REFUSED = 1;
    static final int WRONG_USE = 2;
    static final int UNREACHABLE = 3;
    static final int DIFFERS = 4;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = Integer.MAX_VALUE,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    public static int run(String... arguments) {
        CommandLine line = new CommandLine(new SluiceCommand())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(Terminal.out())
                .setErr(Terminal.err())
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler((failure, all) -> wrongUse(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure));
        line.getCommandSpec()
                .version("sluice " + SluiceCommand.class.getPackage().getImplementationVersion());
        return line.execute(arguments);
    }

    private static int wrongUse(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        if (!command.getSubcommands().isEmpty() && !(failure instanceof CommandLine.UnmatchedArgumentException)) {
            command.usage(Terminal.err());
            return WRONG_USE;
        }
        Terminal.complain(String.valueOf(failure.getMessage()));
        CommandLine.UnmatchedArgumentException.printSuggestions(failure, Terminal.err());
        Terminal.complain("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return WRONG_USE;
    }

    private static int failed(Exception failure) throws Exception {
        if (!(failure instanceof SluiceException refusal)) {
            throw failure;
        }
        Terminal.complain(String.valueOf(refusal.getMessage()));
        return refusal.code() == SluiceException.Code.UNAVAILABLE ? UNREACHABLE : REFUSED;
    }
}
