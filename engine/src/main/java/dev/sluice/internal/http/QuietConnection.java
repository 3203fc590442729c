package dev.sluice.internal.http;

import java.io.IOException;
import java.net.Socket;
import javax.net.ssl.SSLSocket;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.jspecify.annotations.Nullable;

/** The library's own connection writes every header and body to the log at debug level, secrets and tokens too. */
final class QuietConnection extends DefaultBHttpClientConnection implements ManagedHttpClientConnection {
    /** The library has no bounds by default. */
    private static final Http1Config HEADERS = Http1Config.custom()
            .setMaxLineLength(16 << 10)
            .setMaxHeaderCount(128)
            .build();

    private @Nullable Socket socket;

    private QuietConnection() {
        super(HEADERS);
    }

    static ManagedHttpClientConnection on(@Nullable Socket socket) throws IOException {
        QuietConnection connection = new QuietConnection();
        if (socket != null) {
            connection.bind(socket);
        }
        return connection;
    }

    @Override
    public void bind(Socket bound) throws IOException {
        super.bind(bound);
        socket = bound;
    }

    @Override
    public void bind(SSLSocket secure, Socket beneath) throws IOException {
        super.bind(secure, beneath);
        socket = secure;
    }

    @Override
    public @Nullable Socket getSocket() {
        return socket;
    }

    /** No socket has a timeout to set aside while it is in the pool. */
    @Override
    public void passivate() {}

    @Override
    public void activate() {}
}
