package dev.sluice.server.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class SettingsTest {
    @TempDir
    Path scratch;

    @Test
    void flagsWinOverVariablesAndVariablesOverTheFile() throws IOException {
        Settings settings = read(
                "port: 1\nhost: a\nlease: 1s\nlimits: { flowSteps: 7, callDepth: 3 }\nhttp: { allow: [x, y] }\n",
                Map.of(
                        "SLUICE_PORT",
                        "2",
                        "SLUICE_HOST",
                        "b",
                        "SLUICE_LEASE",
                        "",
                        "SLUICE_LIMITS_CALL_DEPTH",
                        "4",
                        "SLUICE_HTTP_ALLOW",
                        "p, q:1"));
        settings.putFlag(Setting.PORT, List.of("3"), "--port");
        settings.putFlag(Setting.HOST, List.of(), "--host");

        assertThat(values(settings, Setting.PORT)).containsExactly("3");
        assertThat(values(settings, Setting.HOST)).containsExactly("b");
        assertThat(values(settings, Setting.LEASE)).containsExactly("1s");
        assertThat(values(settings, Setting.HTTP_ALLOW)).containsExactly("p", "q:1");
        assertThat(settings.limits().get(Limits.Name.FLOW_STEPS)).isEqualTo(7);
        assertThat(settings.limits().get(Limits.Name.CALL_DEPTH)).isEqualTo(4);
    }

    @Test
    void aMountedFileWinsOverWhatTheImageSets() throws IOException {
        Map<String, String> image = Files.readAllLines(Path.of("../Dockerfile")).stream()
                .filter(line -> line.startsWith("ENV "))
                .flatMap(line -> Stream.of(line.split(" ", -1)).skip(1))
                .map(variable -> variable.split("=", 2))
                .collect(Collectors.toMap(variable -> variable[0], variable -> variable[1]));
        Settings mounted = read("store: postgresql://db/flows\nhost: 127.0.0.1", image);

        assertThat(values(mounted, Setting.STORE)).containsExactly("postgresql://db/flows");
        assertThat(values(mounted, Setting.HOST)).containsExactly("127.0.0.1");
        assertThat(values(Settings.read(null, image), Setting.STORE)).containsExactly("sqlite:/data/sluice.db");
        assertThat(values(Settings.read(null, image), Setting.HOST)).containsExactly("0.0.0.0");
    }

    @Test
    void whatKubernetesSetsForAServiceIsNoSetting() throws IOException {
        String link = "tcp://127.0.0.1:8080";
        Settings settings = read("port: 1", Map.of("SLUICE_PORT", link, "SLUICE_DAPR_APP_PORT", link));

        assertThat(values(settings, Setting.PORT)).containsExactly("1");
        assertThat(settings.has(Setting.DAPR_APP_PORT)).isFalse();
    }

    @Test
    void variablesAreFilledInOnce() throws IOException {
        Settings settings = read(
                "secrets:\n  crm: \"Bearer ${A}\"\n  plain: $${A}\n",
                Map.of("A", "$1\\${B}", "SLUICE_SECRETS_BANK", "b"));

        assertThat(settings.secrets()).isEqualTo(Map.of("crm", "Bearer $1\\${B}", "plain", "${A}", "BANK", "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFFport: 1\r\nhttp:\r\n", "{\n\t\"port\": 1\n}", "# a note\nport: '1'"})
    void aFileIsReadAsPeopleSaveIt(String content) throws IOException {
        assertThat(values(read(content, Map.of()), Setting.PORT)).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits: { flowStep: 1 } | did you mean "flowSteps"
            limits: { flowSteps: 0 } | at least 1
            limits: { flowSteps: many } | expected a whole number
            http: yes | Expected settings
            host: [a] | Expected one value
            host: "${UNSET}" | UNSET is not set
            port: 2 | port
            """)
    void aWrongSettingIsLocated(String line, String reason) {
        assertThatThrownBy(() -> read("port: 1\n" + line, Map.of()).limits())
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll("sluice.yaml:2: ", reason);
    }

    @Test
    void everySettingIsInTheManual() throws IOException {
        String manual =
                Files.readString(Path.of("../docs/command-line.md")) + Files.readString(Path.of("../docs/dapr.md"));
        assertThat(Setting.ALL).allSatisfy(setting -> assertThat(manual).contains("`" + setting.name() + "`"));
    }

    private Settings read(String content, Map<String, String> environment) throws IOException {
        return Settings.read(Files.writeString(scratch.resolve("sluice.yaml"), content), environment);
    }

    private static List<String> values(Settings settings, Setting setting) {
        List<String> values = new ArrayList<>();
        settings.forEach(setting, values::add);
        return values;
    }
}
