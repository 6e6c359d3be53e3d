package sightline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Compares CSV output with that of nsys and nvprof, ignoring row order, with a tolerance of 1 in the last digit. */
public final class GoldenFiles {
    public static final String NVPROF = "nvprof_openacc_excl";

    private static final Pattern DECIMAL = Pattern.compile("-?\\d+\\.\\d+");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private GoldenFiles() {}

    /** Creates one test per golden file in the directory. */
    public static Stream<DynamicTest> createTests(Path trace, Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList().stream()
                    .map(goldenFile -> DynamicTest.dynamicTest(
                            directory.getFileName() + " " + SharedTraces.getName(goldenFile),
                            () -> assertMatchesGoldenFile(
                                    trace,
                                    SharedTraces.getName(goldenFile),
                                    new String(Files.readAllBytes(goldenFile), StandardCharsets.UTF_8))));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static void assertMatchesGoldenFile(Path trace, String report, String goldenFile) {
        if (report.equals(NVPROF)) {
            assertMatchesNvprof(trace, goldenFile);
            return;
        }
        CliRun run = CliRun.executeWithEachCacheState("stats", trace, "-r", report, "-f", "csv");
        // nsys does not escape quotes inside a name.
        List<Map<String, String>> expected =
                CliRun.parseCsv(goldenFile.replace("\"registered\"", "\"\"registered\"\""));
        List<Map<String, String>> actual = run.getCsvRows();
        assertThat(expected).isNotEmpty();
        assertThat(actual).isNotEmpty();
        assertThat(actual.getFirst().keySet())
                .containsExactlyElementsOf(expected.getFirst().keySet());
        if (report.equals("mpi_event_sum")) {
            countSendrecvOnce(expected, actual);
        }
        assertSameRows(actual, expected);
    }

    /** nsys counts the zero-duration send as a separate call, so only the total and the maximum are comparable. */
    private static void countSendrecvOnce(List<Map<String, String>> expected, List<Map<String, String>> actual) {
        Predicate<Map<String, String>> sendrecv = row ->
                row.get("Name").equals("MPI_Sendrecv") && row.get("Source").equals("p2p");
        expected.stream()
                .filter(sendrecv)
                .forEach(row -> row.put("Instances", "" + Long.parseLong(row.get("Instances")) / 2));
        Stream.concat(expected.stream(), actual.stream())
                .filter(sendrecv)
                .forEach(row -> row.keySet().removeAll(Set.of("Avg (ns)", "Med (ns)", "Min (ns)", "StdDev (ns)")));
    }

    private static void assertMatchesNvprof(Path trace, String goldenFile) {
        List<String> expected = CliRun.parseCsv(goldenFile).stream()
                .map(row -> Stream.of("Name", "Calls", "Time", "Min", "Max")
                        .map(row::get)
                        .map(cell -> cell.replaceFirst("\\.0{6}$", ""))
                        .toList()
                        .toString())
                .toList();
        List<String> actual =
                CliRun.executeWithEachCacheState("stats", trace, "-r", "openacc_excl_sum", "-f", "csv")
                        .getCsvRows()
                        .stream()
                        .map(row -> Stream.of("Name", "Num Calls", "Total Time (ns)", "Min (ns)", "Max (ns)")
                                .map(row::get)
                                .toList()
                                .toString())
                        .toList();
        assertThat(actual).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
    }

    public static void assertSameRows(List<Map<String, String>> actual, List<Map<String, String>> expected) {
        Map<List<String>, List<Map<String, String>>> unmatched =
                actual.stream().collect(Collectors.groupingBy(GoldenFiles::getExactCells));
        for (Map<String, String> row : expected) {
            List<Map<String, String>> candidates = unmatched.getOrDefault(getExactCells(row), new ArrayList<>());
            Optional<Map<String, String>> match = candidates.stream()
                    .filter(candidate -> isClose(candidate, row))
                    .findFirst();
            assertThat(match)
                    .withFailMessage(() -> "no row like " + row.values() + " among "
                            + actual.stream()
                                    .filter(other -> getCellTexts(other).equals(getCellTexts(row)))
                                    .limit(3)
                                    .map(Map::values)
                                    .toList())
                    .isPresent();
            candidates.remove(match.get());
        }
        assertThat(unmatched.values().stream().flatMap(List::stream).limit(3).toList())
                .as("rows that nsys does not have")
                .isEmpty();
    }

    private static List<String> getExactCells(Map<String, String> row) {
        return row.values().stream()
                .map(cell -> DECIMAL.matcher(cell).matches() ? "decimal" : cell)
                .toList();
    }

    private static List<String> getCellTexts(Map<String, String> row) {
        return row.values().stream()
                .filter(cell -> !cell.isEmpty() && !NUMBER.matcher(cell).matches())
                .toList();
    }

    private static boolean isClose(Map<String, String> actual, Map<String, String> expected) {
        return expected.entrySet().stream()
                .filter(cell -> DECIMAL.matcher(cell.getValue()).matches())
                .allMatch(cell -> {
                    BigDecimal target = new BigDecimal(cell.getValue());
                    BigDecimal found = new BigDecimal(actual.get(cell.getKey()));
                    return found.scale() == target.scale()
                            && found.subtract(target).abs().compareTo(target.ulp()) <= 0;
                });
    }
}
