package dev.sluice.spring;

import dev.sluice.FlowFile;
import dev.sluice.kikwi.KikwiImporter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;

/** Finds the flow files among an application's resources. */
final class FlowResources {

    private static final Logger LOG = LoggerFactory.getLogger(FlowResources.class);

    private FlowResources() {}

    static List<FlowFile> find(ApplicationContext context, List<String> patterns) throws IOException {
        boolean hasImporter = ClassUtils.isPresent("dev.sluice.kikwi.KikwiImporter", context.getClassLoader());
        List<FlowFile> flows = new ArrayList<>();
        Set<String> contents = new HashSet<>();
        for (String pattern : patterns) {
            for (Resource resource : context.getResources(pattern)) {
                String name = String.valueOf(resource.getFilename()).toLowerCase(Locale.ROOT);
                if (!name.matches("[^.].*\\.(yaml|yml|json|kikwi)")) {
                    continue;
                } else if (name.endsWith(".kikwi") && !hasImporter) {
                    throw new IllegalStateException(
                            resource.getURL() + " needs dev.sluice:sluice-kikwi on the class path");
                }
                FlowFile file = FlowFile.of(resource.getURL().toString(), resource.getContentAsByteArray());
                // Patterns may overlap, and a mounted ConfigMap shows each file under several paths.
                if (contents.add(Base64.getEncoder().encodeToString(file.content()))) {
                    flows.add(hasImporter ? importedIfKikwi(file) : file);
                }
            }
        }
        return flows;
    }

    private static FlowFile importedIfKikwi(FlowFile file) {
        if (!KikwiImporter.recognises(file)) {
            return file;
        }
        KikwiImporter.Result imported = KikwiImporter.convert(file);
        imported.notes().forEach(note -> LOG.info("{}: {}", file.name(), note));
        return FlowFile.of(file.name(), imported.yaml().getBytes(StandardCharsets.UTF_8));
    }
}
