package dev.sluice.internal.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.state.IncidentBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncidentCausesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            crm.example.org:443 answered 429                          | HTTP status 429
            java.io.IOException: Server returned HTTP 503 for order 7 | HTTP status 503
            java.lang.IllegalStateException: No mailbox for Sales     | IllegalStateException
            org.example.Mailer$Bounced: Sales is full                 | Mailer$Bounced
            The request failed: java.net.ConnectException             | ConnectException
            KeyError: 'total'                                         | KeyError
            In the trigger new, `= total / 2` failed: 7 is no text    | The expression = total / 2
            Mailbox sales@example.org is full                         | Mailbox … is full
            Order 500 of "Shop One" isn't at example.org              | Order … of … isn't at …
            No stock                                                  | No stock
            """)
    void aCauseIsWhatFailed(String message, String failure) {
        assertThat(IncidentCauses.failureOf(new IncidentBody("t", message, null)))
                .isEqualTo(failure);
    }

    @Test
    void anErrorCodeGoesBeforeTheMessage() {
        assertThat(IncidentCauses.failureOf(new IncidentBody("t", "crm answered 404", "http-404")))
                .isEqualTo("The error http-404");
    }
}
