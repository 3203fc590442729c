package dev.sluice.server.serve;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A part of the settings whose entries the operator names, as in {@code sources.clinic.queue}. */
enum Section {
    SOURCES,
    SINKS,
    THROTTLES,
    ACCESS;

    static final Pattern ENTRY_NAME = Pattern.compile("[\\p{L}\\p{N}_-]{1,100}");

    private static final Set<String> LISTS = Set.of("types", "headers", "metadata", "values", "roles", "flows");

    static Optional<Section> named(String name) {
        return Arrays.stream(values())
                .filter(section -> section.key().equals(name))
                .findFirst();
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<String> fields() {
        return switch (this) {
            case SOURCES ->
                List.of(
                        "rabbitmq",
                        "queue",
                        "type",
                        "key",
                        "id",
                        "ttl",
                        "queueType",
                        "deadLetterQueue",
                        "prefetch",
                        "pubsub",
                        "topic",
                        "deadLetterTopic",
                        "rawPayload",
                        "metadata");
            case SINKS ->
                List.of(
                        "rabbitmq",
                        "exchange",
                        "webhook",
                        "secret",
                        "headers",
                        "timeout",
                        "concurrency",
                        "types",
                        "pubsub",
                        "topic");
            case THROTTLES -> List.of("rate", "concurrent");
            case ACCESS -> List.of("claim", "values", "roles", "flows");
        };
    }

    Setting setting(String entry, String field) {
        return new Setting(key() + "." + entry + "." + field, LISTS.contains(field));
    }

    /** The setting that a variable such as {@code SLUICE_SOURCES_CLINIC_QUEUE} gives, for a known entry or a new one. */
    Optional<Setting> settingOf(String variable, Collection<String> knownEntries) {
        String prefix = "SLUICE_" + name() + "_";
        // The longest field first, or …_QUEUE_TYPE would be the type of an entry that ends in _queue.
        for (String field : fields().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            String suffix = setting("", field).variable().substring(prefix.length());
            if (variable.startsWith(prefix)
                    && variable.endsWith(suffix)
                    && variable.length() > prefix.length() + suffix.length()) {
                String entry = variable.substring(prefix.length(), variable.length() - suffix.length());
                return knownEntries.stream()
                        .map(known -> setting(known, field))
                        .filter(setting -> setting.variable().replace('-', '_').equals(variable))
                        .findFirst()
                        .or(() -> Optional.of(setting(entry.toLowerCase(Locale.ROOT), field)));
            }
        }
        return Optional.empty();
    }

    /** The entry that a setting belongs to, if it is of this section. */
    Optional<String> entryOf(Setting setting) {
        String name = setting.name();
        return name.startsWith(key() + ".")
                ? Optional.of(name.substring(key().length() + 1, name.lastIndexOf('.')))
                : Optional.empty();
    }
}
