package dev.sluice.internal.http;

import java.nio.charset.IllegalCharsetNameException;
import java.nio.charset.UnsupportedCharsetException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ContentType;
import org.jspecify.annotations.Nullable;

/** What a {@code Content-Type} says of a body. */
final class MediaTypes {
    private static final Pattern TEXT = Pattern.compile("text/.*|.*(json|xml|yaml|javascript|graphql|urlencoded).*");
    private static final Pattern BINARY = Pattern.compile(
            "(image|audio|video|font)/.*|application/(pdf|zip|gzip|.*protobuf|.*openxmlformats.*|vnd\\.ms-.*)");

    private MediaTypes() {}

    /** Null if there is none. */
    static @Nullable ContentType parse(@Nullable String header) {
        try {
            return ContentType.parse(header);
        } catch (UnsupportedCharsetException | IllegalCharsetNameException e) {
            throw new IllegalArgumentException("the charset " + e.getMessage() + " is unknown", e);
        }
    }

    /** Whether a map or list that is sent under this header goes as JSON. */
    static boolean carriesJson(String header) {
        String type = header.strip().toLowerCase(Locale.ROOT);
        return type.startsWith("text/plain") || type.split(";", 2)[0].contains("json");
    }

    static boolean is(@Nullable ContentType type, String part) {
        return type != null && type.getMimeType().toLowerCase(Locale.ROOT).contains(part);
    }

    static boolean isBinary(@Nullable ContentType type) {
        return type != null
                && !is(type, "+xml")
                && BINARY.matcher(type.getMimeType().toLowerCase(Locale.ROOT)).matches();
    }

    static boolean isText(@Nullable ContentType type) {
        return type != null
                && (type.getCharset() != null
                        || TEXT.matcher(type.getMimeType().toLowerCase(Locale.ROOT))
                                .matches());
    }
}
