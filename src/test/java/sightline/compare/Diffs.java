package sightline.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import sightline.analysis.scope.Scope;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Runs {@code sightline diff} and looks up rows in its output. */
final class Diffs {
    private Diffs() {}

    static CliRun runDiff(Path before, Path after, Object... options) {
        return CliRun.execute(Stream.concat(Stream.of("diff", before, after), Arrays.stream(options))
                .toArray());
    }

    static CliRun runDiff(List<Path> before, List<Path> after, Object... options) {
        return CliRun.execute(
                Stream.of(List.of("diff", "--before"), before, List.of("--after"), after, List.of(options))
                        .flatMap(List::stream)
                        .toArray());
    }

    /** Returns the time from the first GPU work to the last, by a query of the export. */
    static double queryElapsedNs(Path trace) {
        try (Connection db = TraceBuilder.openConnection(trace)) {
            return Double.parseDouble(TraceBuilder.queryColumn(
                            db,
                            "SELECT max(end) - min(start) FROM (SELECT start, end FROM CUPTI_ACTIVITY_KIND_KERNEL"
                                    + " UNION ALL SELECT start, end FROM CUPTI_ACTIVITY_KIND_MEMCPY)")
                    .getFirst());
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    static double getNumber(Map<String, String> row, String column) {
        return Double.parseDouble(Objects.requireNonNull(row.get(column), column));
    }

    static List<Map<String, String>> getRows(Path before, Path after, String report, Object... options) {
        return runDiff(
                        before,
                        after,
                        Stream.concat(Stream.of("-r", report, "-f", "csv"), Arrays.stream(options))
                                .toArray())
                .getCsvRows();
    }

    /** Formats each row as {@code status: before name > name}. */
    static List<String> formatRows(List<Map<String, String>> rows) {
        return rows.stream()
                .map(row -> row.get("Status") + ": " + row.get("Before Name") + " > " + row.get("Name"))
                .toList();
    }

    static Map<String, String> findRow(List<Map<String, String>> rows, String name) {
        List<Map<String, String>> named =
                rows.stream().filter(row -> name.equals(row.get("Name"))).toList();
        assertThat(named).as("rows named " + name).hasSize(1);
        return named.getFirst();
    }

    static Verdict getVerdict(Path before, Path after, Scope scope) {
        return Traces.compareRuns(Traces.openRun(before), Traces.openRun(after), scope, List.of())
                .getVerdict();
    }

    static Verdict getVerdict(Path before, Path after) {
        return getVerdict(before, after, Scope.ALL);
    }

    static Change getTimeNs(Verdict verdict, String name) {
        return verdict.times().stream()
                .filter(time -> time.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
