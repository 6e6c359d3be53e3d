package sightline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import sightline.cli.Cli;
import sightline.cli.Terminal;

/** The result of one in-process CLI invocation without a display. */
public record CliRun(int status, String out, String err) {
    /** Converts the arguments with {@code toString}, so that callers can pass paths. */
    public static CliRun execute(Object... arguments) {
        return executeInTerminal(Terminal.DEFAULT_WIDTH, arguments);
    }

    /** Asserts that the result is the same with an empty cache, with the index, and with no usable cache. */
    public static CliRun executeWithEachCacheState(Object... arguments) {
        java.io.File cache = org.assertj.core.util.Files.newTemporaryFolder();
        try {
            CliRun cold = executeWithCache(cache.toPath(), arguments);
            assertThat(cache.list()).as("the cache after the first run").isNotEmpty();
            assertThat(executeWithCache(cache.toPath(), arguments)).as("warm").isEqualTo(cold);
            assertThat(executeWithCache(Path.of("pom.xml", "cache"), arguments))
                    .as("no usable cache")
                    .isEqualTo(cold);
            return cold;
        } finally {
            org.assertj.core.util.Files.delete(cache);
        }
    }

    public static CliRun executeWithCache(Path cache, Object... arguments) {
        return execute(
                Stream.concat(Stream.of(arguments), Stream.of("--cache", cache)).toArray());
    }

    public static CliRun executeInTerminal(int width, Object... arguments) {
        return executeWithInput(width, new byte[0], arguments);
    }

    public static CliRun executeWithInput(int width, byte[] input, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Cli.runCommandLine(
                Arrays.stream(arguments).map(Object::toString).toArray(String[]::new),
                new Terminal(
                        new java.io.ByteArrayInputStream(input), out, new PrintWriter(err, true), width, false, false),
                () -> _ -> Optional.of("there is no display"));
        return new CliRun(status, out.toString(), err.toString());
    }

    /** Asserts that the invocation succeeded, and parses its output as CSV. */
    public List<Map<String, String>> getCsvRows() {
        assertThat(status).as(err).isZero();
        return parseCsv(out);
    }

    public static List<Map<String, String>> parseCsv(String text) {
        try (CSVParser parser = CSVFormat.DEFAULT.builder().setHeader().get().parse(new StringReader(text))) {
            return parser.stream().map(CSVRecord::toMap).toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
