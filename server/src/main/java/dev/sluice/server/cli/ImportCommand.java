package dev.sluice.server.cli;

import dev.sluice.kikwi.KikwiImporter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description =
                "Turn a Kikwiflow process into a flow, without a server. The flow goes to standard output, and notes on what differs to standard error.")
final class ImportCommand implements Runnable {
    @Parameters(paramLabel = "FILE", description = "A .kikwi or .json process, or - for standard input.")
    String file = "";

    @Override
    public void run() {
        KikwiImporter.Result imported = KikwiImporter.convert(Values.file(file));
        // YAML has escapes of its own for control characters, and ours would change its meaning outside quotes.
        Terminal.out().append(imported.yaml()).flush();
        imported.notes().forEach(note -> Terminal.complain("Note: " + note));
    }
}
