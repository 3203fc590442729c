package dev.sluice.internal.http;

import dev.sluice.internal.expression.UrlParts;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hc.client5.http.entity.mime.HttpMultipartMode;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.message.BasicNameValuePair;
import org.apache.hc.core5.net.WWWFormCodec;
import org.jspecify.annotations.Nullable;

/** Writes a value as the request's headers say. One that does not fit them is refused with {@link IllegalArgumentException}. */
final class RequestBodies {
    private static final String BASE64 = "base64";

    private RequestBodies() {}

    /** The entity carries the {@code Content-Type} and {@code Content-Encoding} that are to be sent. */
    static HttpEntity of(Object body, @Nullable String contentType, @Nullable String contentEncoding)
            throws IOException {
        String header = contentType != null
                ? contentType
                : body instanceof String ? "text/plain; charset=utf-8" : "application/json";
        ContentType type = MediaTypes.parse(header);
        if (type == null) {
            throw new IllegalArgumentException("the header Content-Type is empty");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = packing(bytes, contentEncoding)) {
            if (MediaTypes.is(type, "multipart/") && body instanceof Map<?, ?> fields) {
                HttpEntity parts = multipart(fields, type);
                header = parts.getContentType();
                parts.writeTo(out);
            } else {
                out.write(bytesOf(body, header, type));
            }
        }
        return new Written(bytes.toByteArray(), header, contentEncoding);
    }

    private static OutputStream packing(OutputStream out, @Nullable String encoding) throws IOException {
        return switch (encoding == null ? "identity" : encoding.strip().toLowerCase(Locale.ROOT)) {
            case "identity" -> out;
            case "gzip" -> new GZIPOutputStream(out);
            case "deflate" -> new DeflaterOutputStream(out);
            default ->
                throw new IllegalArgumentException(
                        "a body can be packed with gzip or deflate, but not with " + encoding);
        };
    }

    private static byte[] bytesOf(Object body, String header, ContentType type) {
        Charset charset = Objects.requireNonNullElse(type.getCharset(), StandardCharsets.UTF_8);
        if (body instanceof String text) {
            // Text that is JSON already was written as the body. Any other is a value.
            boolean isValue = type.getMimeType().toLowerCase(Locale.ROOT).matches(".*[/+]json") && !isJson(text);
            return encode(isValue ? Json.write(text) : text, charset);
        }
        if (MediaTypes.is(type, "x-www-form-urlencoded") && body instanceof Map<?, ?> fields) {
            List<NameValuePair> pairs = new ArrayList<>();
            UrlParts.forEachPair(fields, (name, value) -> {
                encode(name + value, charset);
                pairs.add(new BasicNameValuePair(name, value));
            });
            return encode(WWWFormCodec.format(pairs, charset), StandardCharsets.US_ASCII);
        }
        if ((MediaTypes.is(type, "ndjson") || MediaTypes.is(type, "jsonl")) && body instanceof List<?> lines) {
            return encode(lines.stream().map(line -> Json.write(line) + "\n").collect(Collectors.joining()), charset);
        }
        if (MediaTypes.carriesJson(header) || body instanceof Number || body instanceof Boolean) {
            return encode(Json.write(body), charset);
        }
        if (body instanceof Map<?, ?> fields && fields.keySet().equals(Set.of(BASE64))) {
            return decode(fields);
        }
        throw new IllegalArgumentException(Wording.describe(body) + " cannot be sent as " + type.getMimeType()
                + "; give text, or bytes as {base64: ...}");
    }

    /** A field is a value, a list of them, or a file. Any other map goes as JSON. */
    private static HttpEntity multipart(Map<?, ?> fields, ContentType type) {
        MultipartEntityBuilder parts = MultipartEntityBuilder.create()
                .setMimeSubtype(type.getMimeType().substring(type.getMimeType().indexOf('/') + 1))
                .setBoundary(Objects.requireNonNullElseGet(
                        type.getParameter("boundary"), () -> UUID.randomUUID().toString()))
                .setMode(HttpMultipartMode.EXTENDED);
        fields.forEach((name, value) -> {
            for (Object item : value instanceof List<?> items ? items : Collections.singletonList(value)) {
                addPart(parts, String.valueOf(name), item);
            }
        });
        return parts.build();
    }

    private static void addPart(MultipartEntityBuilder parts, String name, @Nullable Object value) {
        if (value instanceof Map<?, ?> file && file.get("filename") instanceof String filename) {
            ContentType type = file.get("contentType") instanceof String given ? MediaTypes.parse(given) : null;
            type = Objects.requireNonNullElse(type, ContentType.APPLICATION_OCTET_STREAM);
            byte[] content = file.get("text") instanceof String text
                    ? encode(text, Objects.requireNonNullElse(type.getCharset(), StandardCharsets.UTF_8))
                    : decode(file);
            parts.addBinaryBody(name, content, type, filename);
        } else if (value instanceof Map || value instanceof List) {
            parts.addTextBody(name, Json.write(value), ContentType.APPLICATION_JSON);
        } else if (value != null) {
            parts.addTextBody(
                    name,
                    value instanceof String text ? text : Json.write(value),
                    ContentType.TEXT_PLAIN.withCharset(StandardCharsets.UTF_8));
        }
    }

    private static byte[] decode(Map<?, ?> bytes) {
        try {
            if (bytes.get(BASE64) instanceof String text) {
                return Base64.getDecoder().decode(text.replaceAll("\\s", ""));
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("\"base64\" in the body is not Base64", e);
        }
        throw new IllegalArgumentException("bytes in the body need text in \"base64\"");
    }

    private static byte[] encode(String text, Charset charset) {
        try {
            ByteBuffer bytes = charset.newEncoder().encode(CharBuffer.wrap(text));
            byte[] encoded = new byte[bytes.remaining()];
            bytes.get(encoded);
            return encoded;
        } catch (CharacterCodingException | UnsupportedOperationException e) {
            throw new IllegalArgumentException("the body has a character that cannot be written in " + charset, e);
        }
    }

    private static boolean isJson(String text) {
        try {
            Json.parse(text);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** Keeps the header as the flow spelt it. */
    private static final class Written extends HttpEntityWrapper {
        private final String contentType;

        Written(byte[] bytes, String contentType, @Nullable String contentEncoding) {
            super(new ByteArrayEntity(bytes, null, contentEncoding));
            this.contentType = contentType;
        }

        @Override
        public String getContentType() {
            return contentType;
        }
    }
}
