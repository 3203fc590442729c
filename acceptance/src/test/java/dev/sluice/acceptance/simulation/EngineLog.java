package dev.sluice.acceptance.simulation;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Stands in for standard error, where the engine logs, so that an error in the log fails the seed. */
final class EngineLog extends PrintStream {
    private final PrintStream original = System.err;
    private final Baton baton;
    private String error;

    private EngineLog(Baton baton) {
        super(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        this.baton = baton;
    }

    static EngineLog watch(Baton baton) {
        EngineLog log = new EngineLog(baton);
        System.setErr(log);
        return log;
    }

    @Override
    public void println(String line) {
        if (line.contains(" ERROR ") && baton.isHeldByThisThread()) {
            error = line;
            baton.fail(new AssertionError("the engine logged an error: " + line));
        }
        if (error != null) {
            original.println(line);
        }
    }

    /** A stack trace comes this way. */
    @Override
    public void println(Object line) {
        println(String.valueOf(line));
    }

    @Override
    public void close() {
        System.setErr(original);
    }
}
