package dev.sluice.internal.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the URLs that are called. One that cannot be is refused with {@link IllegalArgumentException}. */
public final class Urls {
    /** What browsers let pass in a {@code Location}. The bytes of a header are read as Latin-1. */
    private static final Pattern UNESCAPED = Pattern.compile("[ \"<>^`{|}\\x80-\\xFF]");

    private Urls() {}

    public static URI parse(String url) {
        try {
            URI uri = new URI(new URI(url).toASCIIString());
            if (uri.getHost() == null
                    || !Set.of("http", "https")
                            .contains(String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException("the URL must begin with http:// or https:// and a host");
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "the URL cannot be read (" + e.getReason() + " at character " + (e.getIndex() + 1)
                            + "); put values in \"path\" or \"query\"",
                    e);
        }
    }

    /** As RFC 3986 has it. The JDK follows its forerunner, which differs where a path is empty or climbs past the root. */
    static URI resolve(URI base, String location) {
        String reference = UNESCAPED
                .matcher(location.strip())
                .replaceAll(
                        character -> "%%%02X".formatted((int) character.group().charAt(0)));
        String path = base.getRawPath().isEmpty() ? "/" : base.getRawPath();
        String document = base.getScheme() + "://" + base.getRawAuthority() + path;
        if (reference.isEmpty() || reference.startsWith("#")) {
            return base;
        }
        if (reference.startsWith("?")) {
            return parse(document + reference);
        }
        return parse(URI.create(document)
                .resolve(reference)
                .toString()
                .replaceFirst("^([^/]*//[^/?#]*)(?:/\\.\\.(?=/))++", "$1"));
    }
}
