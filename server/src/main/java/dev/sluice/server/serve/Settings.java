package dev.sluice.server.serve;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.server.wire.Scalars;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings as they were given: flags before variables, those before the file, and that before defaults. */
public final class Settings {
    private static final String SECRET_VARIABLES = "SLUICE_SECRETS_";

    private static final Pattern SERVICE_LINK = Pattern.compile("(tcp|udp|sctp)://\\S+");

    /** The texts of one setting, and where a message about them should point. */
    private record Given(List<String> values, String origin) {}

    private final Map<Setting, Given> given = new HashMap<>();
    private final Map<String, String> secrets = new HashMap<>();

    private Settings() {}

    /** Reads the file, if this argument or {@code SLUICE_CONFIG} names one, and then the variables. */
    public static Settings read(@Nullable Path file, Map<String, String> environment) {
        Settings settings = new Settings();
        for (Setting setting : Setting.ALL) {
            settings.putVariable(
                    setting, setting.defaultVariable(), environment.getOrDefault(setting.defaultVariable(), ""));
        }
        String named = environment.getOrDefault("SLUICE_CONFIG", "");
        if (file != null || !named.isEmpty()) {
            new SettingsFile(file != null ? file : Path.of(named), environment, settings).read();
        }
        for (Setting setting : Setting.ALL) {
            settings.putVariable(setting, setting.variable(), environment.getOrDefault(setting.variable(), ""));
        }
        environment.forEach((variable, value) -> {
            for (Section section : Section.values()) {
                section.settingOf(variable, settings.entries(section))
                        .ifPresent(setting -> settings.putVariable(setting, variable, value));
            }
            if (variable.startsWith(SECRET_VARIABLES)) {
                settings.putSecret(variable.substring(SECRET_VARIABLES.length()), value);
            }
        });
        return settings;
    }

    /** Replaces what was given before, unless there are no values. */
    public void putFlag(Setting setting, List<String> values, String flag) {
        if (!values.isEmpty()) {
            put(setting, values, flag);
        }
    }

    public void putLimit(String name, String value) {
        Setting limit = Setting.named("limits." + name)
                .orElseThrow(() -> new SluiceException(
                        Code.BAD_REQUEST,
                        "--limit: there is no limit '" + name + "'. The limits are: "
                                + String.join(", ", Setting.namesUnder("limits."))));
        put(limit, List.of(value), "--limit " + name);
    }

    public Limits limits() {
        Limits limits = Limits.defaults();
        for (Limits.Name name : Limits.Name.values()) {
            Limits before = limits;
            limits = get(Setting.of(name), text -> before.with(name, Scalars.integer(text)))
                    .orElse(before);
        }
        return limits;
    }

    void put(Setting setting, List<String> values, String origin) {
        given.put(setting, new Given(values, origin));
    }

    private void putVariable(Setting setting, String variable, String value) {
        if (!value.isBlank() && !isServiceLink(variable, value)) {
            put(
                    setting,
                    setting.isList() ? List.of(value.strip().split("\\s*,\\s*")) : List.of(value.strip()),
                    variable);
        }
    }

    /** Kubernetes and Docker give a container NAME_PORT for each service beside it, and one may well be named sluice. */
    private static boolean isServiceLink(String variable, String value) {
        return variable.endsWith("_PORT") && SERVICE_LINK.matcher(value).matches();
    }

    /** Where the setting was given, for a message. */
    String originOf(Setting setting) {
        return given.getOrDefault(setting, new Given(List.of(), "the default")).origin();
    }

    boolean has(Setting setting) {
        return given.containsKey(setting);
    }

    /** The names under which anything was given in the section. */
    List<String> entries(Section section) {
        return given.keySet().stream()
                .flatMap(setting -> section.entryOf(setting).stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Refuses a setting that was given, and says where. */
    SluiceException refusal(Setting setting, String reason) {
        return new SluiceException(Code.BAD_REQUEST, originOf(setting) + ": " + reason);
    }

    /** Uses each value of a setting that lists HTTP headers. */
    void forEachHeader(Setting setting, BiConsumer<String, String> use) {
        forEach(setting, header -> {
            String[] parts = header.split(":", 2);
            if (!header.matches("[\\w-]+:[ -~]*")) {
                throw new IllegalArgumentException("expected headers, each as Name: value on one line of ASCII");
            }
            use.accept(parts[0], parts[1].strip());
        });
    }

    void putSecret(String name, String value) {
        secrets.put(name, value);
    }

    Map<String, String> secrets() {
        return secrets;
    }

    <T> Optional<T> get(Setting setting, Function<String, T> read) {
        List<T> values = new ArrayList<>();
        forEach(setting, text -> values.add(read.apply(text)));
        return values.stream().findFirst();
    }

    /** Uses each value of the setting. If one is refused, the message says where it was given. */
    void forEach(Setting setting, Consumer<String> use) {
        Given found = given.getOrDefault(setting, new Given(List.of(), ""));
        try {
            found.values().forEach(use);
        } catch (IllegalArgumentException | ArithmeticException | SluiceException e) {
            throw new SluiceException(Code.BAD_REQUEST, found.origin() + ": " + e.getMessage(), e);
        }
    }
}
