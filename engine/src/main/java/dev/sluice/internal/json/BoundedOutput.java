package dev.sluice.internal.json;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Collects bytes, and stops whoever writes more than it may hold. */
final class BoundedOutput extends OutputStream {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    private final long mostBytes;
    private boolean overflowed;

    BoundedOutput(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] more, int from, int length) throws IOException {
        overflowed |= (long) bytes.size() + length > mostBytes;
        if (overflowed) {
            throw new IOException("It has more than " + mostBytes + " bytes");
        }
        bytes.write(more, from, length);
    }

    boolean overflowed() {
        return overflowed;
    }

    String text() {
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
