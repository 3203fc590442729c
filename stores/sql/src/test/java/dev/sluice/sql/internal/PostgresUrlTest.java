package dev.sluice.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgresql://db                                      | db/              |       |         | sluice
        postgres://ann@db:5/app?schema=s                     | db:5/app         | ann   |         | s
        postgresql://ann:a%40+b@db/app                       | db/app           | ann   | a@+b    | sluice
        postgresql://ann:a@b/#?:@db/app?sslmode=require      | db/app           | ann   | a@b/#?: | sluice
        postgresql://a@org:12/x@db/app                       | db/app           | a@org | 12/x    | sluice
        postgresql://a:1,[::1]:2/app?user=a@org&password=p@q | a:1,[::1]:2/app  | a@org | p@q     | sluice
        """)
    void isReadAsPeopleWriteIt(String url, String address, String user, String password, String schema) {
        PostgresUrl parsed = PostgresUrl.parse(url);

        assertThat(parsed.jdbcUrl()).isEqualTo("jdbc:postgresql://" + address);
        assertThat(parsed.properties().getProperty("user")).isEqualTo(user);
        assertThat(parsed.properties().getProperty("password")).isEqualTo(password);
        assertThat(parsed.schema()).isEqualTo(schema);
    }
}
