package dev.sluice.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.SluiceException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgresql://db                                      | db/              |       |         | sluice
        postgres://ann@db:5/app?schema=s                     | db:5/app         | ann   |         | s
        postgresql://ann:a%40+b@db/app                       | db/app           | ann   | a@+b    | sluice
        postgresql://ann:a@b/#?:@db/app?sslmode=require      | db/app           | ann   | a@b/#?: | sluice
        postgresql://a@org:12/x@db/app                       | db/app           | a@org | 12/x    | sluice
        postgresql://a:1,[::1]:2/app?user=a@org&password=p@q | a:1,[::1]:2/app  | a@org | p@q     | sluice
        postgresql://db/app?currentSchema=a,public           | db/app           |       |         | a
        postgresql://db/app?currentSchema=%22A%22,%20b       | db/app           |       |         | A
        """)
    void isReadAsPeopleWriteIt(String url, String address, String user, String password, String schema) {
        PostgresUrl parsed = PostgresUrl.parse(url);

        assertThat(parsed.jdbcUrl()).isEqualTo("jdbc:postgresql://" + address);
        assertThat(parsed.properties().getProperty("user")).isEqualTo(user);
        assertThat(parsed.properties().getProperty("password")).isEqualTo(password);
        assertThat(parsed.schema()).isEqualTo(schema);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        channel_binding=require                        | channelBinding     | require
        require_auth=scram-sha-256                     | requireAuth        | scram-sha-256
        application_name=a&fallback_application_name=b | ApplicationName    | a
        connect_timeout=9                              | connectTimeout     | 9
        sslMode=verify-full                            | sslmode            | verify-full
        sslrootcert=system                             | sslmode            | verify-full
        sslnegotiation=direct                          | sslNegotiation     | direct
        gssencmode=require                             | gssEncMode         | require
        requiressl=1                                   | sslmode            | require
        load_balance_hosts=random                      | loadBalanceHosts   | true
        keepalives=0                                   | tcpKeepAlive       | false
        target_session_attrs=any                       | targetServerType   | primary
        """)
    void libpqsParametersReachTheDriver(String query, String name, String value) {
        assertThat(PostgresUrl.parse("postgresql://db/app?" + query).properties())
                .containsEntry(name, value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sslcrl=revoked.pem",
                "ssl_min_protocol_version=TLSv1.3",
                "target_session_attrs=standby",
                "pooler=yes"
            })
    void whatCannotBeHonouredIsRefusedByName(String parameter) {
        assertThatThrownBy(() -> PostgresUrl.parse("postgresql://db/app?" + parameter))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(parameter.substring(0, parameter.indexOf('=')));
    }
}
