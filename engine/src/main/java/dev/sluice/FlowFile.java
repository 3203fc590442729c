package dev.sluice;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A flow in YAML or JSON, with the name that messages call it by. */
public final class FlowFile {
    private final String name;
    private final byte[] content;

    private FlowFile(String name, byte[] content) {
        this.name = name;
        this.content = content;
    }

    public static FlowFile of(String text) {
        return new FlowFile("flow", text.getBytes(StandardCharsets.UTF_8));
    }

    public static FlowFile of(String name, byte[] content) {
        return new FlowFile(name, content.clone());
    }

    public static FlowFile of(Path file) {
        try {
            return new FlowFile(file.toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            String cause = !Files.exists(file)
                    ? "there is no such file"
                    : Files.isDirectory(file) ? "it is a folder" : "it cannot be read (" + e + ")";
            throw new SluiceException(SluiceException.Code.BAD_REQUEST, file + ": " + cause, e);
        }
    }

    public String name() {
        return name;
    }

    public byte[] content() {
        return content.clone();
    }
}
