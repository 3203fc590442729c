package dev.sluice.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands on loopback between a store and its test server, and cuts the connections when told. */
public final class CuttableProxy implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(?<=[/@])([\\w.-]+):(\\d+)(?=/)");

    private record Trap(String word, boolean isDelivered) {}

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Trap> trap = new AtomicReference<>();
    private final AtomicInteger requests = new AtomicInteger();
    private final String host;
    private final int port;
    private final String url;
    private volatile boolean isCut;

    /** The database's URL must name one host, with its port. */
    public CuttableProxy(TestDatabase database) throws IOException {
        Matcher address = ADDRESS.matcher(database.url());
        if (!address.find()) {
            throw new IllegalArgumentException("The test server's URL needs one host and a port");
        }
        host = address.group(1);
        port = Integer.parseInt(address.group(2));
        String proxied = address.replaceFirst("127.0.0.1:" + listener.getLocalPort())
                + (database.url().contains("?") ? "&" : "?");
        // MongoDB's driver would otherwise find its own way to the server.
        url = proxied
                + (proxied.startsWith("mongodb")
                        ? "directConnection=true&serverSelectionTimeoutMS=2000"
                        // A prepared statement is sent by name, and no trap would see its words.
                        : "sslmode=disable&prepareThreshold=0");
        Thread.ofPlatform().daemon().start(this::accept);
    }

    public String url() {
        return url;
    }

    /** Ends all connections, and any new one, until {@link #mend}. */
    public void cut() {
        isCut = true;
        sockets.forEach(this::closeSocket);
    }

    public void mend() {
        isCut = false;
    }

    /** Ends the next connection that sends the word: before the server gets it, or else instead of the answer. */
    public void cutOnceAt(String word, boolean isDelivered) {
        trap.set(new Trap(word, isDelivered));
    }

    public boolean hasSprung() {
        return trap.get() == null;
    }

    /** How often a client has begun to send after an answer. */
    public int roundTrips() {
        return requests.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                sockets.add(client);
                if (isCut) {
                    closeSocket(client);
                } else {
                    new Link(client, new Socket(host, port)).start();
                }
            } catch (IOException e) {
                sockets.forEach(this::closeSocket);
            }
        }
    }

    private void closeSocket(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server;
        private final AtomicBoolean isAnswered = new AtomicBoolean(true);
        private volatile boolean dropsAnswer;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void start() {
            Thread.ofPlatform().daemon().start(() -> copy(client, server, this::passesRequest));
            Thread.ofPlatform()
                    .daemon()
                    .start(() -> copy(server, client, answer -> {
                        isAnswered.set(true);
                        return !dropsAnswer;
                    }));
        }

        private boolean passesRequest(String request) {
            if (isAnswered.getAndSet(false)) {
                requests.incrementAndGet();
            }
            Trap set = trap.get();
            if (set == null || !request.contains(set.word()) || !trap.compareAndSet(set, null)) {
                return true;
            }
            dropsAnswer = true;
            return set.isDelivered();
        }

        private void copy(Socket from, Socket to, Predicate<String> passes) {
            byte[] buffer = new byte[1 << 16];
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                int length = from.getInputStream().read(buffer);
                while (length > 0 && passes.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
                    to.getOutputStream().write(buffer, 0, length);
                    length = from.getInputStream().read(buffer);
                }
            } catch (IOException endedByTheOtherDirection) {
                sockets.remove(client);
            }
        }
    }
}
