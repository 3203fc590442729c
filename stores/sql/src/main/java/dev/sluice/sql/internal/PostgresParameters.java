package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import dev.sluice.sql.internal.PostgresPool.Pooler;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A URL's parameters, under libpq's names or the driver's. The driver passes over in silence any that it does not know. */
final class PostgresParameters {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresParameters.class);

    /** With each, the values that ask for nothing more than the driver does anyway. */
    private static final Map<String, Set<String>> SAFEGUARDS_THAT_THE_DRIVER_LACKS = Map.of(
            "sslcrl", Set.of(""),
            "sslcrldir", Set.of(""),
            "requirepeer", Set.of(""),
            "sslcertmode", Set.of("allow"),
            "sslminprotocolversion", Set.of("", "TLSv1", "TLSv1.1", "TLSv1.2"));

    private final Properties properties = new Properties();
    private @Nullable String schema;
    private String firstOnPath = SqlStoreProvider.DEFAULT_SCHEMA;
    private Pooler pooler = Pooler.TRANSACTION;

    PostgresParameters() {
        properties.putAll(Map.of(
                "ApplicationName", "sluice",
                "connectTimeout", "5",
                "loginTimeout", "10",
                "tcpKeepAlive", "true",
                "targetServerType", "primary",
                // A standby that has just been promoted would be passed over for ten seconds.
                "hostRecheckSeconds", "1",
                // The details of an error quote users' data.
                "logServerErrorDetail", "false"));
    }

    void put(String name, String value) {
        String plain = plain(name);
        switch (plain) {
            case "schema" -> schema = value;
            // Every table is named with its schema, so the server needs no path, and a pooler would refuse one.
            case "currentschema" -> firstOnPath = value.split(",", 2)[0].strip().replaceFirst("^\"(.*)\"$", "$1");
            case "pooler" -> pooler = poolerNamed(value);
            case "targetsessionattrs" -> {
                if (!Set.of("any", "read-write", "primary").contains(value)) {
                    throw refusal("Sluice writes, so " + name + " must be read-write, primary or any");
                }
            }
            case "fallbackapplicationname" -> properties.replace("ApplicationName", "sluice", value);
            case "loadbalancehosts" -> set(PGProperty.LOAD_BALANCE_HOSTS, value.equals("random") ? "true" : value);
            case "keepalives" -> set(PGProperty.TCP_KEEP_ALIVE, String.valueOf(!value.equals("0")));
            case "krbsrvname" -> set(PGProperty.KERBEROS_SERVER_NAME, value);
            case "requiressl" -> properties.putIfAbsent("sslmode", value.equals("0") ? "prefer" : "require");
            case "sslrootcert" -> trust(value);
            default -> pass(name, value);
        }
    }

    Properties forDriver() {
        return properties;
    }

    String schema() {
        return Objects.requireNonNullElse(schema, firstOnPath);
    }

    /** What to assume of a pooler, if one is found. */
    Pooler pooler() {
        return pooler;
    }

    private void trust(String rootCertificate) {
        if (rootCertificate.equals("system")) {
            set(PGProperty.SSL_FACTORY, DefaultJavaSSLFactory.class.getName());
            properties.putIfAbsent("sslmode", "verify-full");
        } else {
            set(PGProperty.SSL_ROOT_CERT, rootCertificate);
        }
    }

    private void pass(String name, String value) {
        String plain = plain(name);
        Optional<PGProperty> known = Arrays.stream(PGProperty.values())
                .filter(property -> plain(property.getName()).equals(plain))
                .findFirst();
        if (known.isPresent()) {
            set(known.get(), value);
        } else if (SAFEGUARDS_THAT_THE_DRIVER_LACKS.containsKey(plain)) {
            if (!SAFEGUARDS_THAT_THE_DRIVER_LACKS.get(plain).contains(value)) {
                throw refusal(
                        "PostgreSQL's Java driver cannot enforce " + name + "; leave it out to connect without it");
            }
        } else {
            // A socket factory or a plug-in for authentication may have parameters of its own.
            properties.setProperty(name, value);
            // One without a value may be the rest of a password with an & in it.
            LOG.warn(
                    "PostgreSQL's Java driver does not know a parameter of the store's URL: {}",
                    value.isEmpty() ? "one without a value" : name);
        }
    }

    private void set(PGProperty property, String value) {
        property.set(properties, value);
    }

    private static Pooler poolerNamed(String value) {
        return Arrays.stream(Pooler.values())
                .filter(kind -> kind.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> refusal("pooler must be transaction, prepared or session"));
    }

    /** Most of libpq's names are the driver's but for underscores and letter case. */
    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    private static SluiceException refusal(String reason) {
        return new SluiceException(SluiceException.Code.BAD_REQUEST, "The store's URL cannot be used: " + reason);
    }
}
