package dev.sluice.mongodb.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {maxWireVersion: 25}                     | mongod --replSet rs0
        {maxWireVersion: 25, isreplicaset: true} | rs.initiate()
        {maxWireVersion: 21, setName: "rs0"}     | 8.0 or later
        """)
    void aServerThatCannotBeUsedIsRefusedWithTheFix(String hello, String fix) {
        assertThat(Connection.problemWith(BsonDocument.parse(hello)))
                .hasValueSatisfying(problem -> assertThat(problem).contains(fix));
    }
}
