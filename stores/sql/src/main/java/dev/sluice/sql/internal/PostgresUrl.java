package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code postgresql://} URL, taken apart so that the password never stands in a text that might be shown. */
final class PostgresUrl {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?";
    /** People paste passwords with @, / and # unescaped, so the user's part ends at the first @ that a host follows. */
    private static final Pattern FORM = Pattern.compile("postgres(?:ql)?://(?:(?<user>[^:]*?)(?::(?<password>.*?))?@)??"
            + "(?<hosts>" + HOST + "(?:," + HOST + ")*)(?:/(?<database>[^/?@]*))?(?:\\?(?<query>\\w+=.*)?)?");

    private final String address;
    private final PostgresParameters parameters;

    private PostgresUrl(String address, PostgresParameters parameters) {
        this.address = address;
        this.parameters = parameters;
    }

    static PostgresUrl parse(String url) {
        Matcher parts = FORM.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed("has the form postgresql://user:password@host:5432/database?schema=sluice");
        }
        PostgresParameters parameters = new PostgresParameters();
        for (String name : List.of("user", "password")) {
            if (parts.group(name) != null) {
                parameters.put(name, decode(parts.group(name).replace("+", "%2B")));
            }
        }
        for (String option :
                Objects.requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            String[] nameAndValue = option.split("=", 2);
            if (!option.isEmpty()) {
                parameters.put(nameAndValue[0], nameAndValue.length == 2 ? decode(nameAndValue[1]) : "");
            }
        }
        return new PostgresUrl(
                parts.group("hosts") + "/" + Objects.requireNonNullElse(parts.group("database"), ""), parameters);
    }

    /** The hosts and the database, which are safe to show. */
    String address() {
        return address;
    }

    String schema() {
        return parameters.schema();
    }

    PostgresPool.Pooler pooler() {
        return parameters.pooler();
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + address.replace("+", "%2B");
    }

    Properties properties() {
        return parameters.forDriver();
    }

    private static String decode(String part) {
        try {
            return URLDecoder.decode(part, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesThePassword) {
            throw malformed("needs %25 for a percent sign");
        }
    }

    private static SluiceException malformed(String rule) {
        return new SluiceException(
                SluiceException.Code.BAD_REQUEST, "The store's URL cannot be read: a PostgreSQL URL " + rule);
    }
}
