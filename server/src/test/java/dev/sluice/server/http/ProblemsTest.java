package dev.sluice.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.SluiceException;
import dev.sluice.server.wire.ProblemDocument;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class ProblemsTest {
    @ParameterizedTest
    @EnumSource
    void eachRefusalIsInTheManualAndOnlyAnUnavailableOneInvitesARetry(SluiceException.Code code) throws IOException {
        try (Response answer = new Problems().refused(new SluiceException(code, "Why"))) {
            ProblemDocument problem = (ProblemDocument) answer.getEntity();

            assertThat(Files.readString(Path.of("../docs/http-api.md")))
                    .contains("| " + answer.getStatus() + " | `" + problem.code() + "`");
            assertThat(answer.getHeaderString("Retry-After"))
                    .isEqualTo(code == SluiceException.Code.UNAVAILABLE ? "1" : null);
        }
    }
}
