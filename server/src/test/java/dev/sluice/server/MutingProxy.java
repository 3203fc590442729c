package dev.sluice.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.FutureTask;

/** Passes one connection on to a server, and can be told to swallow what the client says from then on. */
final class MutingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final URI server;
    private volatile boolean muted;

    MutingProxy(String serverUrl) throws IOException {
        server = URI.create(serverUrl);
        Thread.startVirtualThread(this::serve);
    }

    String url() {
        return server.toString().replace(":" + server.getPort(), ":" + listener.getLocalPort());
    }

    void muteClient() {
        muted = true;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve() {
        try (Socket client = listener.accept();
                Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
            Thread.startVirtualThread(
                    new FutureTask<>(() -> upstream.getInputStream().transferTo(client.getOutputStream())));
            InputStream in = client.getInputStream();
            OutputStream out = upstream.getOutputStream();
            byte[] buffer = new byte[8_192];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                out.write(buffer, 0, muted ? 0 : read);
            }
        } catch (IOException clientKilled) {
            // Both sockets are closed, as the server would have found the client's.
        }
    }
}
