package dev.sluice.bpmn.internal.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import dev.sluice.Problem;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;

/** Reads XML in the encoding that it declares, within limits, and never anything outside the file. */
public final class XmlReader {
    private static final int MAX_MEBIBYTES = 8;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_ELEMENTS = 200_000;
    private static final int LOOKED_AT = 256;
    private static final Pattern START = Pattern.compile("(\\xEF\\xBB\\xBF|\\xFF\\xFE|\\xFE\\xFF)?\\s*<[?!\\p{Alpha}]");

    private XmlReader() {}

    public static boolean looksLikeXml(byte[] content) {
        String start = new String(content, 0, Math.min(content.length, LOOKED_AT), StandardCharsets.ISO_8859_1);
        return START.matcher(start.replace("\0", "")).lookingAt();
    }

    /** As much of the file as shows whether it is too large. */
    public static byte[] startOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes((MAX_MEBIBYTES << 20) + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Element read(FlowFile file) {
        byte[] content = file.content();
        if (content.length > MAX_MEBIBYTES << 20) {
            throw refusal(file.name(), 0, "The file has more than " + MAX_MEBIBYTES + " MiB");
        }
        if (!looksLikeXml(content)) {
            throw refusal(file.name(), 1, "The file is not XML, so it is neither a BPMN nor a DMN model");
        }
        XMLStreamReader reader = null;
        try {
            reader = factory().createXMLStreamReader(new ByteArrayInputStream(content));
            return tree(reader, file);
        } catch (XMLStreamException e) {
            int line = e.getLocation() != null
                    ? e.getLocation().getLineNumber()
                    : reader == null ? 1 : reader.getLocation().getLineNumber();
            String cause = e.getCause() instanceof CharConversionException
                    ? "it is not in the encoding that its first line declares, which is UTF-8 by default"
                    : String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw refusal(file.name(), line, "The XML cannot be read: " + cause);
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, MAX_DEPTH);
        factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_COUNT, MAX_ELEMENTS);
        return factory;
    }

    private static Element tree(XMLStreamReader reader, FlowFile file) throws XMLStreamException {
        Element open = null;
        while (reader.hasNext()) {
            int event = reader.next();
            if (event == XMLStreamConstants.DTD) {
                throw refusal(
                        file.name(),
                        reader.getLocation().getLineNumber(),
                        "The file has a DOCTYPE, which no BPMN or DMN model needs");
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                open = new Element(
                        Vocabulary.of(reader.getNamespaceURI()),
                        reader.getLocalName(),
                        reader.getLocation().getLineNumber(),
                        open,
                        attributes(reader));
            } else if (open != null && event == XMLStreamConstants.END_ELEMENT) {
                open = open.parent();
            } else if (open != null && (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA)) {
                open.append(reader.getText());
            }
        }
        return Objects.requireNonNull(open);
    }

    private static Map<String, String> attributes(XMLStreamReader reader) {
        Map<String, String> attributes = new LinkedHashMap<>();
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            String namespace = reader.getAttributeNamespace(i);
            Vocabulary vocabulary =
                    namespace == null || namespace.isEmpty() ? Vocabulary.BPMN : Vocabulary.of(namespace);
            if (vocabulary != Vocabulary.OTHER) {
                attributes.put(
                        Element.qualified(vocabulary, reader.getAttributeLocalName(i)), reader.getAttributeValue(i));
            }
        }
        return attributes;
    }

    public static InvalidFlowException refusal(String file, int line, String message) {
        return new InvalidFlowException(file, List.of(new Problem("", message, line)));
    }
}
