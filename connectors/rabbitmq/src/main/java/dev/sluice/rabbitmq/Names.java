package dev.sluice.rabbitmq;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/** The protocol's rule for names and routing keys. */
final class Names {
    private static final int MOST_BYTES = 255;

    private Names() {}

    static String check(String what, String name) {
        if (name.isBlank() || !cutToFit(name).equals(name)) {
            throw new IllegalArgumentException("The name of the " + what + " must have 1 to " + MOST_BYTES + " bytes");
        }
        return name;
    }

    static String cutToFit(String text) {
        CharBuffer characters = CharBuffer.wrap(text);
        StandardCharsets.UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(MOST_BYTES), true);
        return text.substring(0, characters.position());
    }
}
