package sightline.query;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** An example query. They are those of the manual's page on queries, which the build copies beside this class. */
public record QueryExample(String title, String sql) {
    private static final Pattern EXAMPLE = Pattern.compile("### (.+)\\R+```sql\\R([^`]+)\\R```");

    public static List<QueryExample> readExamples() {
        try (InputStream page = Objects.requireNonNull(QueryExample.class.getResourceAsStream("queries.md"))) {
            return EXAMPLE.matcher(new String(page.readAllBytes(), StandardCharsets.UTF_8))
                    .results()
                    .map(match -> new QueryExample(match.group(1), match.group(2)))
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
