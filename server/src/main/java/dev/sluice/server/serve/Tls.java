package dev.sluice.server.serve;

import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** A certificate chain and its private key, as PEM files. */
record Tls(File certificate, File key) {

    static Optional<Tls> read(Settings settings) {
        Optional<File> certificate = settings.get(Setting.TLS_CERTIFICATE, Tls::readable);
        Optional<File> key = settings.get(Setting.TLS_KEY, Tls::readable);
        if (certificate.isPresent() != key.isPresent()) {
            throw settings.refusal(
                    key.isPresent() ? Setting.TLS_KEY : Setting.TLS_CERTIFICATE,
                    "TLS needs both tls.certificate and tls.key");
        }
        try {
            if (certificate.isPresent()) {
                SslContextBuilder.forServer(certificate.get(), key.get()).build();
            }
        } catch (IllegalArgumentException | SSLException e) {
            throw settings.refusal(
                    Setting.TLS_KEY,
                    "expected a certificate and an unencrypted PKCS #8 key, both in PEM. " + e.getMessage());
        }
        return certificate.map(file -> new Tls(file, key.get()));
    }

    /** Has Quarkus listen with TLS alone. */
    void listenOn(int port) {
        System.setProperty("quarkus.http.ssl.certificate.files", asOneValue(certificate));
        System.setProperty("quarkus.http.ssl.certificate.key-files", asOneValue(key));
        System.setProperty("quarkus.http.ssl-port", String.valueOf(port));
        System.setProperty("quarkus.http.insecure-requests", "disabled");
    }

    private static String asOneValue(File file) {
        return file.getAbsolutePath().replace("\\", "\\\\").replace(",", "\\,");
    }

    private static File readable(String name) {
        File file = new File(name);
        if (!file.isFile() || !file.canRead()) {
            throw new IllegalArgumentException("expected the name of a file that this user can read");
        }
        return file;
    }
}
