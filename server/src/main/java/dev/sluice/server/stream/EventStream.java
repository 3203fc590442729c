package dev.sluice.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.server.wire.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The text of server-sent events. Their data is one line of JSON, so no text of a user's can begin another. */
final class EventStream {
    /** Proxies close a connection that has been silent for long. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

    private final OutputStream out;
    private final Map<String, Object> lastByName = new HashMap<>();
    private long wroteAtNanos;

    EventStream(OutputStream out) {
        this.out = out;
    }

    /** With this id, a client that is cut off before its first event still goes on from the right place. */
    void begin(long id) throws IOException {
        write("retry: 1000\nid: " + id + "\n\n");
        out.flush();
    }

    void send(String name, long id, Object data) throws IOException {
        write("event: " + name + "\nid: " + id + "\ndata: " + Wire.write(data) + "\n\n");
    }

    void sendIfChanged(String name, @Nullable Object data) throws IOException {
        if (data != null && !data.equals(lastByName.put(name, data))) {
            write("event: " + name + "\ndata: " + Wire.write(data) + "\n\n");
        }
    }

    void flush() throws IOException {
        if (System.nanoTime() - wroteAtNanos > LONGEST_SILENCE.toNanos()) {
            write(":\n\n");
        }
        out.flush();
    }

    private void write(String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        wroteAtNanos = System.nanoTime();
    }
}
