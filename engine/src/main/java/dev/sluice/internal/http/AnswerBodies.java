package dev.sluice.internal.http;

import dev.sluice.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import org.apache.hc.core5.http.ContentType;
import org.jspecify.annotations.Nullable;

/** Reads an answer as its headers say. One that does not fit them is refused with {@link IllegalArgumentException}. */
final class AnswerBodies {
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0E-\\x1A]");

    /** {@code value} is Base64 if the body is no text. */
    record Body(@Nullable Object value, boolean isBase64) {
        static final Body NONE = new Body(null, false);
    }

    private AnswerBodies() {}

    static Body read(Answer answer, byte[] bytes, Secrets secrets) {
        if (bytes.length == 0) {
            return Body.NONE;
        }
        if (answer.packedAs() != null) {
            throw new IllegalArgumentException(
                    "it is packed with " + answer.packedAs() + ", and only gzip and deflate can be unpacked");
        }
        ContentType type = MediaTypes.parse(answer.header("Content-Type"));
        String text = MediaTypes.isBinary(type) ? null : decode(bytes, type);
        if (text == null) {
            byte[] shown =
                    secrets.hide(new String(bytes, StandardCharsets.ISO_8859_1)).getBytes(StandardCharsets.ISO_8859_1);
            return new Body(Base64.getEncoder().encodeToString(shown), true);
        }
        String shown = secrets.hide(text);
        try {
            return new Body(MediaTypes.is(type, "json") ? secrets.hideWithin(Json.parse(shown)) : shown, false);
        } catch (IllegalArgumentException notJson) {
            return new Body(shown, false);
        }
    }

    /** Null if nothing says that it is text, and it is none. */
    private static @Nullable String decode(byte[] bytes, @Nullable ContentType type) {
        Charset charset = charsetOf(bytes, type);
        try {
            String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (!MediaTypes.isText(type) && CONTROL.matcher(text).find()) {
                return null;
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            if (MediaTypes.isText(type)) {
                throw new IllegalArgumentException("it is not text in " + charset + ", as its headers have it", e);
            }
            return null;
        }
    }

    /** A byte order mark goes before the header, and the header before what XML says of itself. */
    private static Charset charsetOf(byte[] bytes, @Nullable ContentType type) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 3));
        if (start.equals("efbbbf")) {
            return StandardCharsets.UTF_8;
        }
        if (type != null
                && type.getCharset() != null
                && type.getCharset().name().startsWith("UTF-32")) {
            return type.getCharset();
        }
        if (MediaTypes.isText(type) && (start.startsWith("feff") || start.startsWith("fffe"))) {
            return StandardCharsets.UTF_16;
        }
        if (type != null && type.getCharset() != null) {
            return type.getCharset();
        }
        return MediaTypes.is(type, "xml") ? declaredIn(bytes) : StandardCharsets.UTF_8;
    }

    /** The reader stops after the declaration, so it meets no entity. */
    private static Charset declaredIn(byte[] xml) {
        try {
            String name = XMLInputFactory.newDefaultFactory()
                    .createXMLStreamReader(new ByteArrayInputStream(xml))
                    .getEncoding();
            return name == null ? StandardCharsets.UTF_8 : Charset.forName(name);
        } catch (XMLStreamException notXml) {
            return StandardCharsets.UTF_8;
        }
    }
}
