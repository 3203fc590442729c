package dev.sluice.server.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Shows on standard error how far some long work has come: redrawn in a terminal, and in a log as a line each time that it grows. */
final class ProgressBar {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);
    private static final int CELLS = 30;

    private String drawn = "";

    /** Draws it, and waits until it is time to look again. The total may be an estimate, and so less than what is done. */
    void showAndWait(long done, long total, String words) {
        draw(Math.clamp(done * CELLS / Math.max(1, total), 0, CELLS), words);
        LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }

    void end(String words) {
        if (Terminal.isInteractive()) {
            draw(CELLS, words);
            Terminal.err().println();
        }
    }

    private void draw(int filled, String words) {
        String bar = "[" + "#".repeat(filled) + ".".repeat(CELLS - filled) + "] " + words;
        if (Terminal.isInteractive()) {
            Terminal.err()
                    .append('\r')
                    .append(bar)
                    .append(" ".repeat(Math.max(0, drawn.length() - bar.length())))
                    .flush();
        } else if (!bar.regionMatches(0, drawn, 0, CELLS + 1)) {
            Terminal.complain(bar);
        }
        drawn = bar;
    }
}
