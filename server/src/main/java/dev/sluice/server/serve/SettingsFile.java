package dev.sluice.server.serve;

import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.format.document.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the YAML file of settings, in whose values {@code ${NAME}} stands for an environment variable. */
final class SettingsFile {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{(\\w+)}");

    private final Path file;
    private final Map<String, String> environment;
    private final Settings settings;
    private final ParsedFile document;

    SettingsFile(Path file, Map<String, String> environment, Settings settings) {
        this.file = file;
        this.environment = environment;
        this.settings = settings;
        this.document = ParsedFile.parse(FlowFile.of(file).content(), file.toString(), Limits.defaults());
    }

    void read() {
        readSection(document.root(), "");
        document.problems().throwIfAny(file.toString());
    }

    private void readSection(Place section, String prefix) {
        for (Place place : fields(section)) {
            String name = prefix + place.name();
            Optional<Setting> setting = Setting.named(name);
            if (setting.isPresent()) {
                readSetting(place, setting.get());
            } else if (Section.named(name).isPresent()) {
                fields(place)
                        .forEach(entry -> readEntry(entry, Section.named(name).orElseThrow()));
            } else if (name.equals(Setting.SECRETS)) {
                fields(place).forEach(secret -> settings.putSecret(secret.name(), text(secret)));
            } else if (!Setting.namesUnder(name + ".").isEmpty()) {
                readSection(place, name + ".");
            } else {
                List<String> known = new ArrayList<>(Setting.namesUnder(prefix));
                known.addAll(
                        prefix.isEmpty()
                                ? List.of(
                                        Setting.SECRETS,
                                        Section.SOURCES.key(),
                                        Section.SINKS.key(),
                                        Section.THROTTLES.key(),
                                        Section.ACCESS.key())
                                : List.of());
                place.refuse("Unknown setting \"" + name + "\"", place.name(), known);
            }
        }
    }

    private void readEntry(Place entry, Section section) {
        if (!Section.ENTRY_NAME.matcher(entry.name()).matches()) {
            entry.refuse("A name here is up to 100 letters, digits, - and _");
        } else if (entry.node().isEmpty()) {
            entry.refuse("Expected settings here, each as name: value");
        }
        for (Place field : fields(entry)) {
            Setting setting = section.setting(entry.name(), field.name());
            if (section.fields().contains(field.name())) {
                readSetting(field, setting);
            } else {
                field.refuse("Unknown setting \"" + setting.name() + "\"", field.name(), section.fields());
            }
        }
    }

    private void readSetting(Place place, Setting setting) {
        List<Place> values = setting.isList() && place.node().isArray() ? place.items() : List.of(place);
        settings.put(
                setting,
                Set.of("headers", "metadata").contains(place.name())
                                && place.node().isObject()
                        ? place.fields().stream()
                                .map(header -> header.name() + ": " + text(header))
                                .toList()
                        : values.stream().map(this::text).toList(),
                file + ":" + document.line(place.path()) + ": " + setting.name());
    }

    private static List<Place> fields(Place section) {
        if (section.exists() && !section.node().isNull() && !section.node().isObject()) {
            section.refuse("Expected settings here, each as name: value");
        }
        return section.fields();
    }

    private String text(Place place) {
        if (place.node().isContainerNode() || place.node().isNull()) {
            place.refuse("Expected one value here");
        }
        return VARIABLE.matcher(place.node().asText()).replaceAll(use -> {
            String value = use.group(1).isEmpty()
                    ? environment.get(use.group(2))
                    : use.group().substring(1);
            if (value == null) {
                place.refuse("The environment variable " + use.group(2) + " is not set");
            }
            return Matcher.quoteReplacement(String.valueOf(value));
        });
    }
}
