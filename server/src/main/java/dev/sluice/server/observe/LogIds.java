package dev.sluice.server.observe;

import dev.sluice.internal.json.Json;
import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import org.jboss.logmanager.ExtLogRecord;

/** Gives the log's format the flow and instance of a line, and nothing for a line that has neither. */
@LoggingFilter(name = "sluice-ids")
public final class LogIds implements Filter {
    @Override
    public boolean isLoggable(LogRecord record) {
        if (record instanceof ExtLogRecord line) {
            line.putMdc("ids", field(line, "flow") + field(line, "instance"));
        }
        return true;
    }

    /** An id is its sender's text, and could otherwise pose as another line. */
    private static String field(ExtLogRecord line, String key) {
        String value = line.getMdc(key);
        return value == null
                ? ""
                : key + "=" + (value.matches("[\\p{L}\\p{N}_.:-]+") ? value : Json.quote(value)) + " ";
    }
}
