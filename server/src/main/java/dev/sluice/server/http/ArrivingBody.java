package dev.sluice.server.http;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A body on its way in. All but a short one gathers in a temporary file, so that a slow sender holds no memory. */
final class ArrivingBody implements AutoCloseable {
    private static final int IN_MEMORY_BYTES = 16_384;
    private static final int READ_BYTES = 8_192;
    private static final long MOST_BYTES_ON_DISK = 1L << 30;

    /** A sender has this long, and a millisecond more for each byte that it sends. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final AtomicLong allOnDisk;
    private final long beganNanos = System.nanoTime();
    private final ByteArrayOutputStream inMemory = new ByteArrayOutputStream();
    private @Nullable FileChannel file;
    private long onDisk;

    /** {@code allOnDisk} counts the bytes in the files of all bodies. */
    ArrivingBody(AtomicLong allOnDisk) {
        this.allOnDisk = allOnDisk;
    }

    /** Takes it to its end, or until it has more than {@code mostBytes}, and gives its size. */
    long receive(InputStream in, int mostBytes) {
        byte[] chunk = new byte[READ_BYTES];
        long size = 0;
        while (size <= mostBytes) {
            int length = readSome(in, chunk);
            if (length < 0) {
                break;
            }
            size += length;
            if (System.nanoTime() - beganNanos > GRACE.plusMillis(size).toNanos()) {
                throw new SluiceException(Code.BAD_REQUEST, "The body is arriving at less than 1 KB a second");
            }
            inMemory.write(chunk, 0, length);
            if (file != null || size > IN_MEMORY_BYTES) {
                moveToFile();
            }
        }
        return size;
    }

    byte[] bytes() {
        if (file == null) {
            return inMemory.toByteArray();
        }
        try {
            byte[] body = new byte[Math.toIntExact(onDisk)];
            // In pieces, since the JDK keeps a native buffer as large as the largest read.
            InputStream stored = Channels.newInputStream(file.position(0));
            for (int at = 0; at < body.length; at += READ_BYTES) {
                stored.readNBytes(body, at, Math.min(READ_BYTES, body.length - at));
            }
            return body;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        allOnDisk.addAndGet(-onDisk);
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int readSome(InputStream in, byte[] chunk) {
        try {
            return in.read(chunk);
        } catch (IOException e) {
            throw new SluiceException(Code.BAD_REQUEST, "The body did not arrive whole", e);
        }
    }

    private void moveToFile() {
        ByteBuffer bytes = ByteBuffer.wrap(inMemory.toByteArray());
        inMemory.reset();
        onDisk += bytes.remaining();
        long all = allOnDisk.addAndGet(bytes.remaining());
        if (all > MOST_BYTES_ON_DISK && all > onDisk) {
            throw new SluiceException(Code.UNAVAILABLE, "This node is busy with other large requests");
        }
        try {
            if (file == null) {
                // On Unix that removes its name at once, so not even a kill leaves it behind.
                file = FileChannel.open(
                        Files.createTempFile("sluice-body", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        } catch (IOException e) {
            throw new SluiceException(
                    Code.UNAVAILABLE, "The body cannot be kept in the server's temporary folder: " + e.getMessage(), e);
        }
    }
}
